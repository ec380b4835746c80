"""Asterisk's ports, and whose call each stream of audio is."""

import asyncio
import contextlib
import uuid

from websockets.asyncio.server import ServerConnection

from bridge import logs
from bridge.config import Config
from bridge.pbx.asterisk import watchdog
from bridge.pbx.asterisk.agi import MAX_REQUEST_BYTES, AgiSession
from bridge.pbx.asterisk.ami import ManagerLink
from bridge.pbx.asterisk.audiosocket import AudioSocketLine, read_call_id
from bridge.pbx.asterisk.bare import BareCall
from bridge.pbx.asterisk.dial import AUDIO
from bridge.pbx.asterisk.dialled import Dialler
from bridge.pbx.asterisk.websocket import WebSocketLine
from bridge.pbx.asterisk.websocket_port import WebSocketPort
from bridge.pbx.line import Arrival, Switchboard
from bridge.pbx.pace import use_a_small_buffer
from bridge.pbx.port import Port, StreamPort


class Asterisk:
    def __init__(self, config: Config, switchboard: Switchboard) -> None:
        listen, self._config, self._switchboard = config.listen, config, switchboard
        self.ami = ManagerLink(config.ami) if config.ami else None
        self.audiosocket = StreamPort("AudioSocket", listen, "audiosocket_port", self._take_audio)
        self.agi = StreamPort("FastAGI", listen, "agi_port", self._take_agi, MAX_REQUEST_BYTES)
        audio_ports: list[Port] = [self.audiosocket]
        if config.websocket:
            self.websocket = WebSocketPort(listen, config.websocket, self._take_websocket)
            audio_ports.append(self.websocket)
        for port in audio_ports:
            use_a_small_buffer(port.socket)
        self.ports = [*audio_ports, self.agi]
        self._dialler = Dialler(config, switchboard, self.audiosocket)

    async def _take_agi(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        session = await AgiSession.accept(reader, writer)
        if session is None:
            return
        with contextlib.suppress(ConnectionError):  # without a result the dialplan rings a person
            match session.path.options.get("task"):
                case "watchdog":
                    await watchdog.hold_off(session)
                case "result":
                    await self._dialler.tell_the_result(session)
                case _:
                    logs.call_id.set(str(uuid.uuid4()))
                    await self._dialler.take_the_call(session)

    async def _take_audio(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        audio_id = await read_call_id(reader)
        if audio_id is None:
            return
        logs.call_id.set(audio_id)
        line = AudioSocketLine(reader, writer, self._config.listen.codec)
        async with contextlib.AsyncExitStack() as stack:
            dialled = stack.enter_context(self._dialler.claiming(audio_id))
            stack.push_async_callback(line.aclose)
            await line.match_callers_rate()
            if dialled:
                if self.ami:
                    stack.enter_context(self.ami.keys_of(dialled.channel, line.key_seen_elsewhere))
                dialled.handback = await self._switchboard.answer(dialled.arrival, line)
            elif self.ami:
                await BareCall(self._config, self._switchboard, self.ami, line).run(audio_id)
            else:
                await self._switchboard.answer(Arrival(self._config.default_agent), line)

    async def _take_websocket(self, connection: ServerConnection) -> None:
        line = await WebSocketLine.accept(connection)
        if line is None:
            return
        logs.call_id.set(str(uuid.uuid4()))
        passed = line.start.variables
        # An id that is left over from an earlier call has been claimed already, and finds nothing.
        audio_id = passed.get(AUDIO) or line.path.options.get(AUDIO, "")
        with self._dialler.claiming(audio_id) as dialled:
            async with contextlib.aclosing(line):
                if dialled:
                    dialled.handback = await self._switchboard.answer(dialled.arrival, line)
                else:
                    name = line.path.agent_name or self._config.default_agent
                    await self._switchboard.answer(Arrival(name, variables=passed), line)
