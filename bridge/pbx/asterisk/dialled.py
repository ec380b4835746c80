"""A call that came through FastAGI: we have Asterisk dial its audio, then set the result."""

import asyncio
import contextlib
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.asterisk import wideband
from bridge.pbx.asterisk.agi import AgiSession
from bridge.pbx.line import Arrival, Handback, Switchboard

DIAL_SECONDS = 5.0
AUDIO = "AGENT_AUDIO"  # the variable, or the URL's option, that pairs a WebSocket with its session
# A thread that has dialled a WebSocket can no longer play music during a gosub, nor run functions
# such as SHELL(). So the caller's own thread does not.
_WEBSOCKET_DIALLER = "Local/s@turnbridge-websocket"
_RESULT_KEPT_SECONDS = 10.0


@dataclass
class Dialled:
    arrival: Arrival
    call_id: str
    channel: str
    handback: Handback = field(default_factory=lambda: Handback(Outcome.FAILED))
    arrived: asyncio.Future[None] = field(default_factory=asyncio.Future)
    _ended: asyncio.Event = field(default_factory=asyncio.Event)

    def end(self) -> None:
        self._ended.set()

    async def result(self) -> Handback:
        await self._ended.wait()
        return self.handback


class Dialler:
    def __init__(
        self, config: Config, switchboard: Switchboard, audiosocket_port: Callable[[], int]
    ) -> None:
        self._config, self._switchboard = config, switchboard
        self._audiosocket_port = audiosocket_port
        self._awaited: dict[str, Dialled] = {}  # by the id that their audio will show
        self._latest: dict[str, Dialled] = {}  # by channel
        self._one_query_at_a_time = asyncio.Lock()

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
                dialled.end()

    async def serve(self, session: AgiSession) -> None:
        with contextlib.suppress(ConnectionError):  # without a result the dialplan rings a person
            match session.path.options.get("stage"):
                case "watchdog":
                    await _keep_putting_off(session)
                case "gone":
                    await self._tell_the_result(session)
                case _:
                    await self._take_the_call(session)

    async def _take_the_call(self, session: AgiSession) -> None:
        name = session.path.agent_name or self._config.default_agent
        passed = await session.get([wideband.NATIVE_FORMAT, *self._switchboard.wants(name)])
        arrival = Arrival(name, session.caller, session.path.stage, passed, can_transfer=True)
        handback = Handback(Outcome.REFUSED)
        if self._switchboard.admits(arrival):
            handback = await self._converse(session, arrival)
        await session.set(variables.handed_back(handback))

    async def _tell_the_result(self, session: AgiSession) -> None:
        """The generated dialplan leaves AGI when the caller hangs up, and then asks again."""
        channel = (await session.get(["UNIQUEID"]))["UNIQUEID"]
        if dialled := self._latest.get(channel):
            await session.set(variables.handed_back(await dialled.result()))

    async def _converse(self, session: AgiSession, arrival: Arrival) -> Handback:
        dialled = Dialled(arrival, logs.call_id.get(), session.channel)
        await session.set({variables.CALL: dialled.call_id})
        if not await self._dial(session, dialled):
            return Handback(Outcome.CLOSED)
        self._latest[session.channel] = dialled
        try:
            return await dialled.result()
        finally:
            asyncio.get_running_loop().call_later(_RESULT_KEPT_SECONDS, self._forget, dialled)

    async def _dial(self, session: AgiSession, dialled: Dialled) -> bool:
        """False if the caller hung up before the audio came."""
        audio_id, options = str(uuid.uuid4()), session.path.options
        is_wide = wideband.is_wideband(dialled.arrival.variables[wideband.NATIVE_FORMAT])
        turn: contextlib.AbstractAsyncContextManager[None] = contextlib.nullcontext()
        if options.get("audio") != "websocket":
            is_wide = is_wide and wideband.audiosocket_takes_wideband(session.version)
            codec = "slin16" if is_wide else self._config.listen.codec
            address = f"{session.our_host}:{self._audiosocket_port()}"
            channel = f"AudioSocket/{address}/{audio_id}/c({codec})"
            hint = "app_dial, res_audiosocket and chan_audiosocket are loaded"
        elif websocket := self._config.websocket:
            codec = "ulaw" if options.get("codec") == "ulaw" else "slin16" if is_wide else "slin"
            channel = f"WebSocket/{websocket.connection}/c({codec})"
            hint = "chan_websocket is loaded, and websocket_client.conf agrees with [websocket]"
            if options.get("control") == "plain":
                # Asterisk keeps v() on an object that all calls share, so two at once could swap.
                channel, turn = f"{channel}v({AUDIO}={audio_id})", self._one_query_at_a_time
            else:
                await session.set({f"__{AUDIO}": audio_id})
                channel += "f(json)"
            await session.set({"_AGENT_WEBSOCKET": channel})
            channel = _WEBSOCKET_DIALLER
        else:
            raise ProtocolError(
                "the dialplan asks for a WebSocket: add [websocket] to the configuration"
            )
        async with turn:
            self._awaited[audio_id] = dialled
            session.send(f"EXEC Dial {channel},,g")
            ended = asyncio.create_task(session.replies())
            try:
                await asyncio.wait(
                    [ended, dialled.arrived], timeout=DIAL_SECONDS, return_when="FIRST_COMPLETED"
                )
            finally:
                self._awaited.pop(audio_id, None)
                ended.cancel()
                (ending,) = await asyncio.gather(ended, return_exceptions=True)
        if dialled.arrived.done() or isinstance(ending, ConnectionError):
            return dialled.arrived.done()
        raise ProtocolError(
            f"Asterisk brought no audio for {channel.partition('/c(')[0]}: "
            f"unless the caller hung up, check that {hint}"
        )

    def _forget(self, dialled: Dialled) -> None:
        if self._latest.get(dialled.channel) is dialled:
            del self._latest[dialled.channel]


async def _keep_putting_off(watchdog: AgiSession) -> None:
    """Its timeout, for as long as the call that it watches is with us."""
    its_visit, latest_visit = "AGENT_WATCHED", f"IMPORT(${{AGENT_WATCHED:1}},{variables.WATCHDOG})"
    while (visits := await watchdog.get([its_visit, latest_visit]))[its_visit]:
        if visits[its_visit] != visits[latest_visit]:
            return
        await watchdog.command(f"SET AUTOHANGUP {variables.WATCHDOG_SECONDS}")
        await asyncio.sleep(variables.PUT_OFF_EVERY_SECONDS)
