"""Zips of recordings, from any system, within stated limits."""

import io
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.sets.files import COMPANION_SUFFIXES, is_clutter, is_recording

GIGABYTE = 10**9
MAX_ZIP_BYTES = GIGABYTE
MAX_UNPACKED_BYTES = 4 * GIGABYTE
MAX_ENTRIES = 12_000  # macOS adds an entry for each file.
MAX_DEPTH = 10
MAX_PATH_BYTES = 240
# The list of entries is read in one piece, and would fill the memory before they could be counted.
MAX_LISTING_BYTES = 5_000_000
ENCRYPTED, UTF8_NAME = 0x1, 0x800

Members = dict[PurePosixPath, zipfile.ZipInfo | None]


def _too_many_entries() -> TooLargeError:
    return TooLargeError(f"The zip holds more than {MAX_ENTRIES:,} files and folders.", field="file")


class _ReadInPieces(io.BufferedReader):
    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_LISTING_BYTES:
            raise _too_many_entries()
        return super().read(size)


@contextmanager
def _opened(descriptor: int) -> Iterator[zipfile.ZipFile]:
    with _ReadInPieces(io.FileIO(descriptor, closefd=False)) as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
            raise InvalidInputError("This is not a zip file, or it is cut short.", field="file") from None
        with archive:
            yield archive


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        # macOS writes UTF-8 without saying so. Windows means the code page that zipfile assumed.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    shown = repr(name[:80])
    if path.is_absolute() or ".." in path.parts or name[1:2] == ":":
        raise InvalidInputError(f"The path {shown} leads out of the zip.", field="file")
    if len(path.parts) > MAX_DEPTH:
        raise TooLargeError(f"The path {shown} is nested more than {MAX_DEPTH} deep.", field="file")
    if len(str(path).encode()) > MAX_PATH_BYTES:
        raise TooLargeError(f"The path {shown} is longer than {MAX_PATH_BYTES} bytes.", field="file")
    return path


def _members(archive: zipfile.ZipFile) -> Members:
    """Each file's entry, or None where only its name matters, for the report. This reads only the listing."""
    if len(archive.filelist) > MAX_ENTRIES:
        raise _too_many_entries()
    members: Members = {}
    for entry in archive.filelist:
        if entry.filename.endswith(("/", "\\")) or any(map(is_clutter, (path := _path(entry)).parts)):
            continue
        if path.suffix.lower() == ".zip":
            raise InvalidInputError(f"The zip holds another, {path.name!r}: unpack that first.", field="file")
        if not (is_recording(path.name) or path.suffix.lower() in COMPANION_SUFFIXES):
            members.setdefault(path, None)
            continue
        if entry.flag_bits & ENCRYPTED:
            raise InvalidInputError("The zip has a password: zip the folder again without one.", field="file")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInputError("The zip is not compressed with the usual Deflate method.", field="file")
        if members.setdefault(path, entry) is not entry:
            raise InvalidInputError(f"The zip holds {str(path)!r} twice.", field="file")
    if not any(is_recording(path.name) for path in members):
        raise InvalidInputError("The zip holds no C3D, BVH, AMC, TRC, CSV, TSV or xlsx file.", field="file")
    if (size := sum(entry.file_size for entry in members.values() if entry)) > MAX_UNPACKED_BYTES:
        raise TooLargeError(
            f"The zip holds {size / GIGABYTE:,.1f} GB; the limit is {MAX_UNPACKED_BYTES // GIGABYTE} GB.",
            field="file",
        )
    return members


def check(descriptor: int) -> None:
    """Refuses the zip in an open file if it is past a limit, without unpacking anything."""
    with _opened(descriptor) as archive:
        _members(archive)


def unpack(descriptor: int, folder: Path) -> None:
    """zipfile stops each entry at the size that the listing gives, so the limits hold for a lying one too."""
    with _opened(descriptor) as archive:
        members = _members(archive)
        # The database may be on the same disk, and must not find it full.
        if 2 * sum(entry.file_size for entry in members.values() if entry) > shutil.disk_usage(folder).free:
            raise TooLargeError("There is too little free disk space to unpack this zip.", field="file")
        for path, entry in members.items():
            target = folder.joinpath(*path.parts)
            if not target.is_relative_to(folder):  # On Windows, a part may name a drive.
                raise InvalidInputError(f"The path {str(path)!r} leads out of the zip.", field="file")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if entry is None:
                    target.touch()
                    continue
                with archive.open(entry) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
                raise InvalidInputError(f"The zip is damaged at {str(path)!r}.", field="file") from None
            except OSError as error:
                raise InvalidInputError(f"{str(path)!r} cannot be unpacked: {error.strerror}.") from None
