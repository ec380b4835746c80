"""The service: loads the agents and models, and opens the ports."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass

from bridge.actions.runner import Actions
from bridge.agent_folder import configured_agent
from bridge.audio.vad import load_vad
from bridge.call import Services
from bridge.config import Config
from bridge.engines.pool import Engines
from bridge.pbx.asterisk.adapter import Asterisk
from bridge.pbx.freeswitch.adapter import FreeSwitch
from bridge.records.calls.keeper import Keeper
from bridge.records.post import Post
from bridge.switchboard import AgentSwitchboard

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    switchboard: AgentSwitchboard
    asterisk: Asterisk
    freeswitch: FreeSwitch


@contextlib.asynccontextmanager
async def serving(config: Config) -> AsyncIterator[Server]:
    """Entered once the models are warm and the ports are open."""
    agents = {name: configured_agent(name, config) for name in config.agent_folders}
    if not config.delivers:
        log.warning("nobody is told of messages or emergencies: add [mail] or [webhook]")
    async with contextlib.AsyncExitStack() as stack:
        post = await stack.enter_async_context(Post(config))
        records = await stack.enter_async_context(Keeper(config.records, config.data_folder))
        actions = await stack.enter_async_context(Actions(config.data_folder))
        engines = await stack.enter_async_context(
            contextlib.aclosing(Engines(config.models, list(agents.values())))
        )
        services = Services(engines, load_vad(config.vad), post, actions, records)
        switchboard = AgentSwitchboard(config.max_calls, agents, services)
        asterisk, freeswitch = Asterisk(config, switchboard), FreeSwitch(config, switchboard)
        ports = [*asterisk.ports, freeswitch.port]
        for port in ports:
            stack.push_async_callback(port.aclose)
        for port in ports:
            port.claim()
        if asterisk.ami:
            stack.callback(asyncio.create_task(asterisk.ami.stay_connected()).cancel)
        log.info("loading the models")
        await engines.start()
        for port in ports:
            await port.open()
        listening = ", ".join(f"{port.title} on {port.address}" for port in ports)
        log.info("ready: %s, agents: %s", listening, ", ".join(agents))
        yield Server(switchboard, asterisk, freeswitch)
