import pytest
from world import World


@pytest.fixture
def call(desk):
    """A call whose greeting has just ended."""
    world = World(desk)
    world.let_finish()
    world.finished.clear()
    return world
