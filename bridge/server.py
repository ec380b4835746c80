"""The service: loads the agents and models, opens the ports, and admits calls."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass

from bridge.agent import Agent, load_agent
from bridge.audio.vad import Vad, load_vad
from bridge.call import Call
from bridge.commands import Outcome
from bridge.config import Config
from bridge.engines.pool import Engines
from bridge.pbx.asterisk import Asterisk
from bridge.pbx.line import Line
from bridge.records.callbacks import CallBacks

log = logging.getLogger(__name__)


@dataclass
class Operator:
    """Connects each line to its agent, while there is room."""

    config: Config
    agents: Mapping[str, Agent]
    engines: Engines
    new_vad: Callable[[], Vad]
    call_backs: CallBacks
    calls: int = 0

    def admits(self, agent_name: str) -> bool:
        if agent_name and agent_name not in self.agents:
            cause = f"the dialplan names {agent_name!r}; the agents are {', '.join(self.agents)}"
        elif self.calls >= self.config.max_calls:
            cause = f"full: max_calls is {self.config.max_calls}"
        elif missing := set(self.engines.scheduler.missing) - {"llm"}:  # quotes need no LLM
            cause = f"restarting: {', '.join(sorted(missing))}"
        else:
            return True
        log.warning("refused: %s", cause)
        return False

    async def answer(self, line: Line, agent_name: str) -> Outcome:
        if not self.admits(agent_name):
            return Outcome.REFUSED
        agent = self.agents[agent_name or self.config.default_agent]
        caller = line.caller
        log.info("answered by %s, from number %r name %r", agent.name, caller.number, caller.name)
        call = Call(line, agent, self.engines, self.new_vad(), self.call_backs)
        self.calls += 1
        try:
            ending = await call.run()
        except asyncio.CancelledError:
            log.warning("ended, %s: the server is stopping", Outcome.FAILED)
            raise
        finally:
            self.calls -= 1
        level = logging.WARNING if ending.outcome is Outcome.FAILED else logging.INFO
        silent = "" if call.audio_arrived else " (no audio arrived)"
        log.log(level, "ended, %s: %s%s", ending.outcome, ending.cause, silent)
        return ending.outcome


@dataclass(frozen=True)
class Server:
    operator: Operator
    asterisk: Asterisk


@contextlib.asynccontextmanager
async def serving(config: Config) -> AsyncIterator[Server]:
    """Entered once the models are warm and the ports are open."""
    agents = {name: load_agent(name, folder) for name, folder in config.agent_folders.items()}
    call_backs = CallBacks(config.data_folder)
    if any(agent.call_back for agent in agents.values()):
        call_backs.check()
    async with contextlib.AsyncExitStack() as stack:
        engines = await stack.enter_async_context(
            contextlib.aclosing(Engines(config.models, list(agents.values())))
        )
        operator = Operator(config, agents, engines, load_vad(config.vad), call_backs)
        asterisk = Asterisk(config.listen, operator)
        ports = asterisk.audiosocket, asterisk.agi
        for port in ports:
            stack.push_async_callback(port.aclose)
            port.claim()
        log.info("loading the models")
        await engines.start()
        for port in ports:
            await port.open()
        log.info(
            "ready: AudioSocket on %s, FastAGI on %s, agents: %s",
            *(port.address for port in ports),
            ", ".join(agents),
        )
        yield Server(operator, asterisk)
