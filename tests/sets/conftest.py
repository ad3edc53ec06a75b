import pytest

from tests.sets.lab import built_from, lab_files, write


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    return write(tmp_path_factory.mktemp("lab"), lab_files())


@pytest.fixture(scope="session")
def built(lab):
    return built_from(lab)
