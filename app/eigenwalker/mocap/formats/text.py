"""The text of a skeleton, motion or mapping file."""

from pathlib import Path

from eigenwalker.errors import TooLargeError
from eigenwalker.spreadsheet import decode, read_file
from eigenwalker.spreadsheet.rows import MAX_BYTES

MAX_LINES = 4_000_000
MAX_LINE_LENGTH = 200_000


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    return decode(read_file(path, max_bytes), path.name)


def split_lines(text: str) -> list[str]:
    """The lines that are not empty."""
    lines = text.split("\n", MAX_LINES)
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE_LENGTH:
        raise TooLargeError(
            f"The file has more than {MAX_LINES:,} lines, or one of more than {MAX_LINE_LENGTH:,} characters."
        )
    return [line for line in lines if line and not line.isspace()]
