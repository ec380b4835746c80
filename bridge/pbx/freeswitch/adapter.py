"""FreeSWITCH's port, and one call on it from `connect` to `exit`."""

import asyncio
import contextlib
import logging
import re
from collections.abc import AsyncIterator

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.freeswitch import watchdog
from bridge.pbx.freeswitch.esl import EventSocket, execution
from bridge.pbx.freeswitch.messages import MAX_MESSAGE_BYTES
from bridge.pbx.freeswitch.onward import RINGBACK, found_no_target, onward
from bridge.pbx.freeswitch.unicast import UnicastLine
from bridge.pbx.line import Arrival, Caller, Handback, Path, Stage, Switchboard, Variables
from bridge.pbx.port import StreamPort, reset

log = logging.getLogger(__name__)

_CLOSE_SECONDS = 1.0
_CHANNEL_ID = re.compile(r"[\w.-]{1,128}", re.ASCII)


class FreeSwitch:
    def __init__(self, config: Config, switchboard: Switchboard) -> None:
        self._config, self._switchboard = config, switchboard
        self.port = StreamPort("ESL", config.listen, "esl_port", self._take, MAX_MESSAGE_BYTES)

    async def _take(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        esl = EventSocket(reader, writer)
        reading = asyncio.create_task(esl.read())
        try:
            with contextlib.suppress(
                ConnectionError
            ):  # a hang-up, or a check that the port is open
                fields = (await esl.command("connect")).fields
                await _Channel(self._config, self._switchboard, esl, fields, writer).run()
        finally:
            esl.send("exit")
            await asyncio.wait([reading], timeout=_CLOSE_SECONDS)
            reading.cancel()
            reset(writer.transport)


class _Channel:
    def __init__(
        self,
        config: Config,
        switchboard: Switchboard,
        esl: EventSocket,
        fields: dict[str, str],
        writer: asyncio.StreamWriter,
    ) -> None:
        self._id = fields.get("Unique-ID", "")
        if not _CHANNEL_ID.fullmatch(self._id):
            raise ProtocolError("not FreeSWITCH's outbound socket: its reply names no channel")
        logs.call_id.set(self._id)
        self._switchboard, self._esl, self._fields = switchboard, esl, fields
        self._ours, self._our_port = writer.get_extra_info("sockname")
        self._theirs: str = writer.get_extra_info("peername")[0]
        self._known = {
            name.removeprefix("variable_").upper(): value
            for name, value in fields.items()
            if name.startswith("variable_")
        }
        path = Path.parse(self._known.get("SOCKET_PATH", ""))
        extension = fields.get("Caller-Destination-Number", "")
        self._stage, self._agent_name = path.stage, path.agent_name or config.agent_at(extension)
        route = config.route(self._agent_name)
        # For a dialplan that was written by hand, and has not set them.
        self._defaults = {
            variables.CONTEXT: route.context or fields.get("Caller-Context"),
            variables.FALLBACK: route.fallback,
            variables.FAX: route.fax,
            "RINGBACK": RINGBACK,
        }

    async def run(self) -> None:
        if self._fields.get("Socket-Mode") != "async":
            raise ProtocolError("in the dialplan, write `async full` after the socket's address")
        await self._esl.command("myevents")
        await self._complete_variables()
        caller = Caller(
            *(self._fields.get(f"Caller-Caller-ID-{p}", "") for p in ("Number", "Name"))
        )
        arrival = Arrival(self._agent_name, caller, self._stage, self._known, True, self._note)
        handback = Handback(Outcome.REFUSED)
        async with self._watchdog_held_off():
            if self._stage is Stage.BACK and found_no_target(self._known):
                log.warning("refused: target %r does not exist", self._known.get(variables.TARGET))
            elif self._switchboard.admits(arrival):
                handback = await self._converse(arrival)
        if self._esl.has_ended:
            return
        # Waiting also proves that the call is parked. One that we left sooner would stay parked.
        self._note(variables.handed_back(handback))
        await self._esl.execute("eval", "handed back")
        our_address = f"{self._known.get('SOCKET_HOST', self._ours)}:{self._our_port}"
        if command := onward(handback, self._stage, self._known, variables.as_text(our_address)):
            await self._esl.command(command)
            await asyncio.wait_for(self._esl.until_it_ends(), _CLOSE_SECONDS)

    async def _complete_variables(self) -> None:
        known, defaults = self._known, self._defaults
        wanted = [*self._switchboard.wants(self._agent_name), "RINGBACK", "HOLD_MUSIC"]
        known |= await self._esl.get([name for name in wanted if name not in known])
        missing = {name: value for name, value in defaults.items() if value and name not in known}
        known |= missing
        # FreeSWITCH would keep the path for a later socket that names none.
        self._note(missing | {"socket_path": ""})

    async def _converse(self, arrival: Arrival) -> Handback:
        # Nothing can be set once the caller has hung up, so that result is set beforehand.
        self._note({variables.CALL: logs.call_id.get(), variables.RESULT: Outcome.CLOSED})
        try:
            answered = await self._esl.execute("answer")
            line = UnicastLine(self._esl, answered, self._ours, self._theirs)
            async with contextlib.aclosing(line):
                await line.open()
                return await self._switchboard.answer(arrival, line)
        except ProtocolError as error:
            log.warning("ended, %s: %s", Outcome.FAILED, error)
            return Handback(Outcome.FAILED)

    @contextlib.asynccontextmanager
    async def _watchdog_held_off(self) -> AsyncIterator[None]:
        if not self._known.get(variables.WATCHDOG) or self._stage is Stage.BRIEF:
            yield
            return
        fallback = f"{self._known.get(variables.FALLBACK)} XML {self._known[variables.CONTEXT]}"
        putting_off = asyncio.create_task(
            watchdog.keep_putting_off(self._esl, self._id, variables.as_text(fallback))
        )
        try:
            yield
        finally:
            putting_off.cancel()
            # Also when someone else has moved the call, or the timer would take it from them.
            self._esl.send(f"api {watchdog.stop(self._id)}")
            await asyncio.gather(putting_off, return_exceptions=True)

    def _note(self, values: Variables) -> None:
        for name, value in values.items():
            self._esl.send(execution("set", f"{name}={variables.as_text(value)}"))
