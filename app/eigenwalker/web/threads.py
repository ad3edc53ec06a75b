"""Python runs one thread at a time, so further threads cost a server memory and gain it little."""

import ctypes
import gc
import platform

from anyio import to_thread
from threadpoolctl import threadpool_limits

PAGE_THREADS = 8
# At Python's 700, waiting requests look long-lived, and full collections take a quarter of saving's time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # From glibc's malloc.h.
# Otherwise each thread gets a heap of its own, and the heaps keep every large array that was ever freed.
HEAP_SETTINGS = {M_ARENA_MAX: 2, M_MMAP_THRESHOLD: 2**20, M_TRIM_THRESHOLD: 2**23}


def limit_threads() -> None:
    # The matrices are small, and spinning BLAS threads would take the cores from other requests.
    threadpool_limits(1)
    to_thread.current_default_thread_limiter().total_tokens = PAGE_THREADS
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if platform.libc_ver()[0] == "glibc":
        for setting, value in HEAP_SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, value)
