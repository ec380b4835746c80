"""Connecting each line to its agent while there is room, and keeping callers who are on hold."""

import asyncio
import logging
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bridge import events, logs
from bridge.agent import Agent
from bridge.call import Call, Services, Talk
from bridge.commands import EndCall, Outcome, Transfer
from bridge.core import Core
from bridge.dialogue import briefing
from bridge.pbx import variables
from bridge.pbx.line import Arrival, Caller, Handback, Line, Stage
from bridge.records.calls.heading import Heading
from bridge.records.calls.recorder import Recorder

log = logging.getLogger(__name__)

_HOLD_MARGIN_SECONDS = briefing.LONGEST_SECONDS + 30


@dataclass(frozen=True)
class _Held:
    """A conversation whose caller hears the PBX's music, and may come back."""

    talk: Talk
    caller: Caller
    transfer: Transfer
    call_id: str


@dataclass
class AgentSwitchboard:
    max_calls: int
    agents: Mapping[str, Agent]
    services: Services
    calls: int = 0
    _held: dict[str, _Held] = field(default_factory=dict)  # by ticket

    def wants(self, agent_name: str) -> list[str]:
        names = self.agents[agent_name].dialplan_names if agent_name in self.agents else ()
        return [variables.TICKET, *sorted({variables.IN + name.upper() for name in names})]

    def admits(self, arrival: Arrival) -> bool:
        held, name = self._held_for(arrival), arrival.agent_name
        if held:
            logs.call_id.set(held.call_id)
        if arrival.stage is not Stage.NEW:  # it was let in before, so it is not turned away now
            cause = "" if held else "its warm transfer began before a restart, or too long ago"
        elif held:
            cause = f"{held.transfer.target.extension} led back to the agent"
        elif name not in self.agents:
            cause = f"the dialplan names {name!r}; the agents are {', '.join(self.agents)}"
        elif self.calls >= self.max_calls:
            cause = f"full: max_calls is {self.max_calls}"
        elif missing := set(self.services.engines.scheduler.missing) - {"llm"}:  # quotes need none
            cause = f"restarting: {', '.join(sorted(missing))}"
        else:
            cause = ""
        if cause:
            log.warning("refused: %s", cause)
        return not cause

    async def answer(self, arrival: Arrival, line: Line) -> Handback:
        if not self.admits(arrival):
            return Handback(Outcome.REFUSED)
        held = self._held_for(arrival)
        if held:
            logs.witness.set(held.talk.recorder)
        if held and arrival.stage is Stage.BRIEF:
            return await self._brief(held, arrival, line)
        opening: events.Event = events.CallStarted()
        if held:
            del self._held[arrival.variables[variables.TICKET]]
            log.info("back from %s, who did not take the call", held.transfer.target.extension)
            talk, opening = held.talk, events.CameBack()
        else:
            talk = self._begin(arrival)
        ticket = ""
        try:
            ending = await self._run(Call(talk, arrival, line, self.services), opening)
            if (transfer := ending.transfer) and transfer.warm:
                ticket = self._hold(talk, arrival.caller, transfer)
        finally:
            if not ticket:
                talk.recorder.finish()
        return Handback(ending.outcome, transfer, ticket, talk.machine.values)

    def _begin(self, arrival: Arrival) -> Talk:
        now, caller = datetime.now(UTC), arrival.caller
        agent = self.agents[arrival.agent_name].given(variables.passed_in(arrival.variables), now)
        core = Core(agent, arrival.can_transfer, now, caller.digits)
        heading = Heading.of(agent, logs.call_id.get(), now, caller, arrival.can_transfer)
        recorder = self.services.records.begin(heading, agent, core)
        logs.witness.set(recorder)
        log.info("answered by %s, from number %r name %r", agent.name, caller.number, caller.name)
        return Talk(agent, core, recorder)

    async def _brief(self, held: _Held, arrival: Arrival, line: Line) -> Handback:
        agent, transfer = held.talk.agent, held.transfer
        machine = briefing.Briefing(held.caller, transfer.reason, agent, transfer.urgent)
        talk = Talk(agent, machine, Recorder(agent))  # only its log lines join the caller's record
        ending = await self._run(Call(talk, arrival, line, self.services), events.CallStarted())
        if ending.outcome is Outcome.ACCEPTED:
            self._let_go(arrival.variables[variables.TICKET])
        return Handback(ending.outcome)

    async def _run(self, call: Call, opening: events.Event) -> EndCall:
        self.calls += 1
        try:
            ending = await call.run(opening)
        except asyncio.CancelledError:
            log.warning("ended, %s: the server is stopping", Outcome.FAILED)
            raise
        finally:
            self.calls -= 1
        level = logging.WARNING if ending.outcome is Outcome.FAILED else logging.INFO
        silent = "" if call.audio_arrived else " (no audio arrived)"
        log.log(level, "ended, %s: %s%s", ending.outcome, ending.cause, silent)
        return ending

    def _hold(self, talk: Talk, caller: Caller, transfer: Transfer) -> str:
        """Nothing tells us of a caller who hangs up on hold, so each is forgotten in time."""
        ticket = secrets.token_hex(16)
        self._held[ticket] = _Held(talk, caller, transfer, logs.call_id.get())
        seconds = transfer.target.ring + _HOLD_MARGIN_SECONDS
        asyncio.get_running_loop().call_later(seconds, self._let_go, ticket)
        log.info("on hold while %s is rung", transfer.target.extension)
        return ticket

    def _let_go(self, ticket: str) -> None:
        if held := self._held.pop(ticket, None):
            held.talk.recorder.finish()

    def _held_for(self, arrival: Arrival) -> _Held | None:
        return self._held.get(arrival.variables.get(variables.TICKET, ""))
