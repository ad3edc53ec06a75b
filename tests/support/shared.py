"""Reference recordings and tables, which lie beside the checkout and are not part of the project."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"

NO_SHARED = "The reference recordings and tables are not in ../shared."
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=NO_SHARED)


def matching(folder, pattern):
    """A loop over no files would pass any test."""
    paths = sorted(folder.glob(pattern))
    assert paths, f"{folder} has no {pattern}."
    return paths
