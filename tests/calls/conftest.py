"""A real server with real models, in this process so that what a call leaves behind can be seen."""

import asyncio
import logging
import shutil
from pathlib import Path

import pytest
import pytest_asyncio
from peers import PASSWORD

from bridge import shipped
from bridge.config import Config, Listen, WebSocket
from bridge.harness.caller import SyntheticCaller
from bridge.harness.phone import Connection
from bridge.harness.scenario import Scenario
from bridge.server import serving

NAMES = ("desk", "impatient", "formal")
# A forecast filler depends on the load, and a caller who overlaps would take it for the reply.
QUICK_AGENT = """greeting = "Elm Court desk. How can I help?"
call_back = true
switches.fillers = false
"""
IMPATIENT_AGENT = 'greeting = "Hello."\ncall_back = true\ntiming.check_in_after = 0.3\n'
FORMAL_AGENT = """greeting = "How can I help?"
notice = "This call is recorded, and the recording is kept for one month."
switches = { murmur = "on", watchdog = false, fillers = false }
timing.check_in_after = 3
"""


@pytest.fixture(scope="package")
def data_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest_asyncio.fixture(scope="package", loop_scope="session")
async def server(tmp_path_factory, data_folder):
    agents = {}
    for name, settings in zip(NAMES, (QUICK_AGENT, IMPATIENT_AGENT, FORMAL_AGENT), strict=True):
        agents[name] = shutil.copytree(shipped.AGENTS / "desk", tmp_path_factory.mktemp(name) / "a")
        (agents[name] / "agent.toml").write_text(settings)
    listen = Listen(audiosocket_port=0, agi_port=0, esl_port=0)
    config = Config(
        listen=listen,
        websocket=WebSocket(port=0, password=PASSWORD),
        agents=agents,
        data_folder=data_folder,
    )
    async with serving(config) as running:
        yield running


@pytest_asyncio.fixture(autouse=True, loop_scope="session")
async def nothing_is_left_behind(server, caplog):
    def open_things():
        # Not files, since the synthetic caller opens its voice's cache when it first speaks.
        descriptors = [each for each in Path("/proc/self/fd").iterdir() if not each.is_file()]
        return len(asyncio.all_tasks()), len(descriptors)

    caplog.set_level(logging.INFO, "bridge")
    before = open_things()
    yield
    for _ in range(200):
        busy = server.switchboard.calls or server.switchboard.services.engines.scheduler.backlog
        if not busy and all(now <= then for now, then in zip(open_things(), before, strict=True)):
            return
        await asyncio.sleep(0.05)
    pytest.fail(f"left behind: {busy} calls or jobs, {open_things()} against {before}")


@pytest.fixture(scope="session")
def caller(mouth):
    def caller(*steps, **conditions):
        scenario = {"step": steps, "voice": "en_US-ljspeech-medium", **conditions}
        return SyntheticCaller(Scenario.model_validate(scenario), mouth)

    return caller


@pytest.fixture
def converse(server, caller, ear):
    """Plays steps at the server, and scores what came back after the greeting."""

    async def converse(*steps, to=None, **conditions):
        synthetic = await asyncio.to_thread(caller, *steps, **conditions)
        recording = await synthetic.call(to or Connection(server.asterisk.audiosocket.address))
        return await asyncio.to_thread(ear.score, recording, first_turn=1)

    return converse
