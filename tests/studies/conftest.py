import pytest

from tests.support.researchers import Account


@pytest.fixture
def owner(settings, client):
    return Account(settings)
