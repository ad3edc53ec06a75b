"""Reference recordings and tables, which lie beside the checkout and are not part of the project."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="The reference recordings and tables are not in ../shared."
)
