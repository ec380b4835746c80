"""A call that the dialplan sent straight to AudioSocket. AMI stands in for AGI."""

import asyncio
import contextlib
import logging
import re
from dataclasses import dataclass, field

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.asterisk.ami import ManagerLink, Message, unescaped
from bridge.pbx.asterisk.audiosocket import AudioSocketLine
from bridge.pbx.line import Arrival, Caller, Handback, Stage, Switchboard, Variables

log = logging.getLogger(__name__)

_WAY_BACK_EXISTS = "DIALPLAN_EXISTS(turnbridge-result,s,1)"


@dataclass
class BareCall:
    config: Config
    switchboard: Switchboard
    ami: ManagerLink
    line: AudioSocketLine
    _channel: str = ""  # its unique id: a name can be another call's after a restart
    _tasks: asyncio.TaskGroup = field(default_factory=asyncio.TaskGroup)

    async def run(self, call_id: str) -> None:
        async with self._tasks:
            try:
                arrival = await self._arrival(await self._find(call_id))
            except ProtocolError as error:
                log.warning("this call has no caller ID and cannot be transferred: %s", error)
                arrival = Arrival(self.config.default_agent)
            if arrival.can_transfer and await self._count_the_visit() > variables.MOST_VISITS:
                await self._redirect("voicemail")
                return
            with self.ami.keys_of(self._channel, self.line.key_seen_elsewhere):
                handback = await self.switchboard.answer(arrival, self.line)
        if self._channel and handback.outcome is not Outcome.CLOSED:
            await self._hand_back(handback, arrival.can_transfer)

    async def _find(self, call_id: str) -> Message:
        """The caller's channel is the one whose application was given the UUID."""
        channels = await self.ami.ask("Status")
        found = [each for each in channels if call_id in each.get("data", "").lower()]
        if len(found) != 1:  # with a fixed UUID, we could redirect the wrong caller
            raise ProtocolError(f"AMI knows {len(found)} channels with its UUID; use ${{UUID()}}")
        self._channel = found[0].get("uniqueid", "")
        return found[0]

    async def _arrival(self, channel: Message) -> Arrival:
        name = self.config.agent_at(channel.get("exten", ""))
        route = self.config.route(name)
        passed = {each: await self._get(each) for each in self.switchboard.wants(name)}
        can_transfer = bool(route.fallback) and await self._get(_WAY_BACK_EXISTS) == "1"
        if not can_transfer:
            log.warning(
                "this call cannot be transferred: set routes.%s.fallback, and give Asterisk what "
                "`turnbridge dialplan asterisk` prints",
                name,
            )
        await self._set(
            {
                variables.CALL: logs.call_id.get(),
                variables.NAME: name,
                variables.CONTEXT: route.context or channel.get("context", ""),
                variables.FALLBACK: route.fallback or "",
                variables.MAILBOX: route.voicemail or "",
                variables.FAX: route.fax or "fax",
                variables.RESULT: Outcome.CLOSED,  # nothing can be set after a hang-up
            }
        )
        caller = _caller_on(channel)
        return Arrival(name, caller, Stage.NEW, passed, can_transfer, self._note)

    async def _hand_back(self, handback: Handback, can_transfer: bool) -> None:
        """Before the audio ends, or the dialplan would go on by itself."""
        await self._set(variables.handed_back(handback))
        if can_transfer:
            await self._redirect("s")

    async def _count_the_visit(self) -> int:
        before = await self._get(variables.VISITS)
        visits = int(before) + 1 if re.fullmatch("[0-9]{1,3}", before) else 1
        await self._set({f"__{variables.VISITS}": str(visits)})
        return visits

    async def _redirect(self, extension: str) -> None:
        place = {"Context": "turnbridge-result", "Exten": extension, "Priority": "1"}
        await self.ami.ask("Redirect", Channel=self._channel, **place)

    def _note(self, values: Variables) -> None:
        async def note() -> None:
            with contextlib.suppress(ProtocolError):  # they are set again at the end
                await self._set(values)

        self._tasks.create_task(note())

    async def _get(self, name: str) -> str:
        reply, *_ = await self.ami.ask("Getvar", Channel=self._channel, Variable=name)
        return reply.get("value", "")

    async def _set(self, values: Variables) -> None:
        for name, value in values.items():
            text = variables.as_text(value)
            await self.ami.ask("Setvar", Channel=self._channel, Variable=name, Value=text)


def _caller_on(channel: Message) -> Caller:
    number, name = channel.get("calleridnum", ""), unescaped(channel.get("calleridname", ""))
    return Caller(number.replace("<unknown>", ""), name.replace("<unknown>", ""))
