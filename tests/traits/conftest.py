import pytest

from eigenwalker.installation import open_installation


@pytest.fixture
def database(settings):
    """Without the application, whose background work would hide a missing refresh."""
    with open_installation(settings) as database:
        yield database
