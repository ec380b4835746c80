"""A call that came through FastAGI: we have Asterisk dial its audio, then set the result."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.asterisk.agi import AgiSession
from bridge.pbx.asterisk.dial import NATIVE_FORMAT, dial_for
from bridge.pbx.line import Arrival, Handback, Switchboard
from bridge.pbx.port import Port

log = logging.getLogger(__name__)

DIAL_SECONDS = 5.0
_RESULT_SECONDS = 5.0  # that a result is waited for, and kept


@dataclass
class Dialled:
    arrival: Arrival
    call_id: str
    channel: str
    handback: Handback = field(default_factory=lambda: Handback(Outcome.FAILED))
    arrived: asyncio.Future[None] = field(default_factory=asyncio.Future)
    ended: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Dialler:
    def __init__(self, config: Config, switchboard: Switchboard, audiosocket: Port) -> None:
        self._config, self._switchboard, self._audiosocket = config, switchboard, audiosocket
        self._awaited: dict[str, Dialled] = {}  # by the id that their audio will show
        self._latest: dict[str, Dialled] = {}  # by channel
        self._alone = asyncio.Lock()

    @contextlib.contextmanager
    def claiming(self, audio_id: str) -> Iterator[Dialled | None]:
        """The call that this audio belongs to. On leaving, its `handback` goes to the dialplan."""
        if dialled := self._awaited.pop(audio_id, None):
            dialled.arrived.set_result(None)
            logs.call_id.set(dialled.call_id)
        try:
            yield dialled
        finally:
            if dialled:
                dialled.ended.set_result(None)

    async def take_the_call(self, session: AgiSession) -> None:
        name = session.path.agent_name or self._config.default_agent
        wanted = [NATIVE_FORMAT, variables.FALLBACK, *self._switchboard.wants(name)]
        passed = await session.get(wanted)
        arrival = Arrival(name, session.caller, session.path.stage, passed, can_transfer=True)
        handback = Handback(Outcome.REFUSED)
        if self._switchboard.admits(arrival):
            handback = await self._converse(session, arrival)
        if handback.transfer and not passed[variables.FALLBACK]:
            log.warning(
                "only a dialplan from `turnbridge dialplan` puts callers through to targets"
            )
        await session.set(variables.handed_back(handback))

    async def tell_the_result(self, session: AgiSession) -> None:
        """The generated dialplan leaves AGI when the caller hangs up, and then asks again."""
        channel = (await session.get(["UNIQUEID"]))["UNIQUEID"]
        if dialled := self._latest.get(channel):
            await asyncio.wait([dialled.ended], timeout=_RESULT_SECONDS)
            if dialled.ended.done():
                await session.set(variables.handed_back(dialled.handback))

    async def _converse(self, session: AgiSession, arrival: Arrival) -> Handback:
        dialled, audio_id = Dialled(arrival, logs.call_id.get(), session.channel), str(uuid.uuid4())
        native_format, port = arrival.variables[NATIVE_FORMAT], self._audiosocket.number
        dial = dial_for(session, native_format, audio_id, self._config, port)
        await session.set({variables.CALL: dialled.call_id, **dial.variables})
        async with contextlib.AsyncExitStack() as stack:
            async with self._alone if dial.must_be_alone else contextlib.nullcontext():
                self._awaited[audio_id] = dialled
                stack.callback(self._awaited.pop, audio_id, None)
                dialling = session.start(f"EXEC Dial {dial.channel},,g")
                stack.push_async_callback(_stop, dialling)
                either = [dialling, dialled.arrived]
                await asyncio.wait(either, timeout=DIAL_SECONDS, return_when="FIRST_COMPLETED")
            if not dialled.arrived.done():
                if dialling.done():
                    dialling.result()  # raises if the caller has hung up
                raise ProtocolError(
                    f"Asterisk brought no audio: unless the caller hung up, check that {dial.needs}"
                )
            # After an attended transfer to the agent, the audio outlives the channel that has AGI.
            dialling.add_done_callback(lambda _: arrival.control_lost.set())
            self._latest[dialled.channel] = dialled
            stack.callback(self._forget_soon, dialled)
            await asyncio.wait([dialled.ended])
        return dialled.handback

    def _forget_soon(self, dialled: Dialled) -> None:
        def forget() -> None:
            if self._latest.get(dialled.channel) is dialled:
                del self._latest[dialled.channel]

        asyncio.get_running_loop().call_later(_RESULT_SECONDS, forget)


async def _stop(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
