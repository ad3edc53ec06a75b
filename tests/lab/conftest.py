from itertools import count

import pytest


@pytest.fixture
def fixed_seeds(monkeypatch):
    """Sessions of the `client` fixture get the seeds 1, 2, 3 and so on."""
    monkeypatch.setattr("eigenwalker.studies.joining.new_seed", count(1).__next__)
