import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import built_in


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """As in the server: on small matrices, more threads only spin."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def space():
    return Space.of(built_in())


@pytest.fixture
def cues(space):
    return measure(space.coefficients)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
