"""The text of a skeleton, motion or mapping file."""

from pathlib import Path

from eigenwalker.spreadsheet import decode, read_file


def read_text(path: Path) -> str:
    return decode(read_file(path), path.name)
