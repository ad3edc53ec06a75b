import io
import zipfile

import pytest

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.sets import archive
from tests.sets.lab import zipped


def unpacked(tmp_path, content):
    (tmp_path / "upload.zip").write_bytes(content)
    (target := tmp_path / "out").mkdir()
    with (tmp_path / "upload.zip").open("rb") as file:
        archive.unpack(file.fileno(), target)
    return sorted(path.relative_to(target).as_posix() for path in target.rglob("*") if path.is_file())


def listed_as(**fields):
    """A zip whose listing says this of its one file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as written:
        written.writestr("walk.c3d", b"0" * 100_000)
        for name, value in fields.items():
            setattr(written.filelist[0], name, value)
    return content.getvalue()


def test_a_macos_zip_loses_its_clutter_and_keeps_its_accents(tmp_path):
    files = {
        "lab/": "",
        "lab/Zoe__/a.c3d": "x",
        "__MACOSX/lab/._a.c3d": "x",
        "lab/.DS_Store": "x",
        "lab/film.mov": "x",
    }
    content = zipped(files).replace(b"Zoe__", "Zoe\u0308".encode())
    assert unpacked(tmp_path, content) == ["lab/Zoë/a.c3d", "lab/film.mov"]


def test_a_windows_zip_may_have_backslashes_and_its_own_code_page(tmp_path):
    content = zipped({"lab\\": "", "lab\\Zo_\\A.AMC": "x", "lab\\Zo_\\A.ASF": "x"})
    assert unpacked(tmp_path, content.replace(b"Zo_", "Zoë".encode("cp850"))) == [
        "lab/Zoë/A.AMC",
        "lab/Zoë/A.ASF",
    ]


REFUSED = {
    "leads out": lambda: zipped({"../a.c3d": "x"}),
    "'/tmp/a.c3d' leads out": lambda: zipped({"/tmp/a.c3d": "x"}),
    "'C:.*leads out": lambda: zipped({"C:\\a.c3d": "x"}),
    "nested more than 10": lambda: zipped({"a/" * 10 + "a.c3d": "x"}),
    "longer than 240": lambda: zipped({"a" * 240 + ".c3d": "x"}),
    "more than 12,000": lambda: zipped({f"{index}.c3d": "" for index in range(12_001)}),
    "12,000 files": lambda: zipped({f"{index:060000}": "" for index in range(100)}),
    "limit is 4 GB": lambda: listed_as(file_size=5 * 10**9),
    "damaged at 'walk.c3d'": lambda: listed_as(file_size=10),
    "password": lambda: listed_as(flag_bits=1),
    "Deflate": lambda: listed_as(compress_type=zipfile.ZIP_BZIP2),
    "holds another": lambda: zipped({"more.zip": "x"}),
    "twice": lambda: zipped({"a/b.c3d": "x", "a\\b.c3d": "y"}),
    "cannot be unpacked": lambda: zipped({"a.c3d": "x", "a.c3d/b.c3d": "y"}),
    "holds no C3D": lambda: zipped({"photo.jpg": "x"}),
    "cut short": lambda: zipped({"a.c3d": "x"})[:-30],
    "not a zip": lambda: b"",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_zip_past_a_limit_is_refused_with_the_cause(tmp_path, cause):
    with pytest.raises((InvalidInputError, TooLargeError), match=cause):
        unpacked(tmp_path, REFUSED[cause]())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "upload.zip"]
    assert sum(path.stat().st_size for path in (tmp_path / "out").iterdir()) < 100
