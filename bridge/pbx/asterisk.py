"""Asterisk's two ports, and pairing each AGI session with the audio that it dials."""

import asyncio
import contextlib
import uuid
from dataclasses import dataclass, field

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Listen
from bridge.errors import ProtocolError
from bridge.pbx.agi import MAX_REQUEST_BYTES, AgiSession
from bridge.pbx.audiosocket import AudioSocketLine, read_call_id
from bridge.pbx.line import Caller, Switchboard
from bridge.pbx.port import Port

_DIAL_SECONDS = 5.0


@dataclass
class _Dialled:
    caller: Caller
    agent_name: str
    outcome: asyncio.Future[Outcome] = field(default_factory=asyncio.Future)


class Asterisk:
    def __init__(self, listen: Listen, switchboard: Switchboard) -> None:
        self._codec = listen.codec
        self._switchboard = switchboard
        self._dialled: dict[str, _Dialled] = {}  # until the audio arrives
        self.audiosocket = Port(
            listen.host, listen.audiosocket_port, "listen.audiosocket_port", self._take_audio
        )
        self.agi = Port(
            listen.host, listen.agi_port, "listen.agi_port", self._take_agi, MAX_REQUEST_BYTES
        )

    async def _take_agi(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        session = await AgiSession.accept(reader, writer)
        if session is None:
            return
        call_id = str(uuid.uuid4())
        logs.call_id.set(call_id)
        if self._switchboard.admits(session.agent_name):
            outcome = await self._dial(session, call_id)
        else:
            outcome = Outcome.REFUSED
        with contextlib.suppress(OSError):  # without a result the dialplan rings a person
            await session.set_result(outcome)

    async def _dial(self, session: AgiSession, call_id: str) -> Outcome:
        dialled = self._dialled[call_id] = _Dialled(session.caller, session.agent_name)
        dialling = asyncio.create_task(session.dial(self.audiosocket.address, call_id, self._codec))
        try:
            await asyncio.wait([dialling], timeout=_DIAL_SECONDS)
            if call_id in self._dialled:
                raise ProtocolError(
                    f"Asterisk brought no audio to {self.audiosocket.address}: unless the caller "
                    "hung up, check that app_dial, res_audiosocket and chan_audiosocket are loaded"
                )
            outcome = await asyncio.shield(dialled.outcome)
            await asyncio.wait([dialling], timeout=_DIAL_SECONDS)
            return outcome
        finally:
            self._dialled.pop(call_id, None)
            dialling.cancel()
            await asyncio.gather(dialling, return_exceptions=True)

    async def _take_audio(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        call_id = await read_call_id(reader)
        if call_id is None:
            return
        logs.call_id.set(call_id)
        dialled = self._dialled.pop(call_id, None)
        caller, agent_name = (dialled.caller, dialled.agent_name) if dialled else (None, "")
        outcome = Outcome.FAILED
        try:
            line = AudioSocketLine(reader, writer, self._codec, caller)
            async with contextlib.aclosing(line):
                await line.match_callers_rate()
                outcome = await self._switchboard.answer(line, agent_name)
        finally:
            if dialled:
                dialled.outcome.set_result(outcome)
