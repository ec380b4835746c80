import logging

import pytest
from hypothesis import settings
from lab.cores import the_cores

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.config import Config
from bridge.harness.mouth import Mouth
from bridge.harness.score import Ear

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    if item.path.parent.name not in ("calls", "own_server"):
        return (yield)
    with the_cores(alone=False):
        return (yield)


@pytest.fixture(autouse=True)
def _log_level_is_put_back():
    """A command that is run in this process sets it."""
    logger = logging.getLogger("bridge")
    level = logger.level
    yield
    logger.setLevel(level)


@pytest.fixture(scope="session")
def desk():
    return load_agent("desk", shipped.AGENTS / "desk")


@pytest.fixture(scope="session")
def english(desk):
    return desk.language


@pytest.fixture(scope="session")
def mouth():
    """With no variation, a text sounds the same whichever tests ran before."""
    return Mouth(Config().models, variation=0)


@pytest.fixture(scope="session")
def ear():
    return Ear(Config().models)
