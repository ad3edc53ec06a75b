"""Python runs one thread at a time, so further threads cost a server memory and gain it little."""

import ctypes
import platform

from anyio import to_thread
from threadpoolctl import threadpool_limits

PAGE_THREADS = 8
HEAPS = 2
M_ARENA_MAX = -8  # From glibc's malloc.h.


def limit_threads() -> None:
    # The matrices are small, and spinning BLAS threads would take the cores from other requests.
    threadpool_limits(1)
    to_thread.current_default_thread_limiter().total_tokens = PAGE_THREADS
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread gets a heap of its own, and keeps what it frees.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, HEAPS)
