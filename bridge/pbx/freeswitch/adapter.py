"""FreeSWITCH's port, and one call on it from `connect` to `exit`."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass

from bridge import logs
from bridge.commands import Outcome
from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx import variables
from bridge.pbx.freeswitch import onward, watchdog
from bridge.pbx.freeswitch.channel import Channel
from bridge.pbx.freeswitch.esl import EventSocket
from bridge.pbx.freeswitch.messages import MAX_MESSAGE_BYTES, Message
from bridge.pbx.freeswitch.unicast import UnicastLine
from bridge.pbx.line import Arrival, Handback, Stage, Switchboard
from bridge.pbx.port import StreamPort, reset

log = logging.getLogger(__name__)

_CLOSE_SECONDS = 1.0


class FreeSwitch:
    def __init__(self, config: Config, switchboard: Switchboard) -> None:
        self._config, self._switchboard = config, switchboard
        self.port = StreamPort("ESL", config.listen, "esl_port", self._take, MAX_MESSAGE_BYTES)

    async def _take(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        esl = EventSocket(reader, writer)
        reading = asyncio.create_task(esl.read())
        farewell = ["exit"]
        try:
            channel = Channel((await esl.command("connect")).fields, self._config)
            logs.call_id.set(channel.id)
            if channel.is_waiting:
                farewell[:0] = watchdog.stopping(channel)
                await _Session(self._switchboard, esl, channel).run()
        except ConnectionError:
            pass  # a hang-up, or a check that the port is open
        finally:
            esl.send(*farewell)
            await asyncio.wait([reading], timeout=_CLOSE_SECONDS)
            reading.cancel()
            reset(writer.transport)


@dataclass
class _Session:
    switchboard: Switchboard
    esl: EventSocket
    channel: Channel

    async def run(self) -> None:
        esl, channel = self.esl, self.channel
        await esl.command("myevents")
        await channel.complete(esl, self.switchboard.wants(channel.agent_name))
        async with watchdog.held_off(esl, channel):
            handback = await self._converse()
            if esl.has_ended:
                return
            esl.set(variables.handed_back(handback))
            # This also proves that the call is parked. One that we left sooner would stay parked.
            await esl.execute("eval", "handed back")
        if not esl.has_ended and (command := onward.command(handback, channel, esl.our_port)):
            await esl.command(command)
            await esl.promptly_ends()

    async def _converse(self) -> Handback:
        esl, channel = self.esl, self.channel
        arrival = Arrival(
            channel.agent_name,
            channel.caller,
            channel.stage,
            channel.variables,
            can_transfer=True,
            publish=esl.set,
        )
        if channel.stage is Stage.BACK and onward.found_no_target(channel):
            log.warning("refused: target %r is missing", channel.variables.get(variables.TARGET))
            return Handback(Outcome.REFUSED)
        if not self.switchboard.admits(arrival):
            return Handback(Outcome.REFUSED)
        # Nothing can be set once the caller has hung up, so that result is set beforehand.
        esl.set({variables.CALL: logs.call_id.get(), variables.RESULT: Outcome.CLOSED})
        line = UnicastLine(esl, self._park_again)
        async with contextlib.aclosing(line):
            try:
                await line.open(await esl.execute("answer"))
            except ProtocolError as error:
                log.warning("ended, %s: %s", Outcome.FAILED, error)
                return Handback(Outcome.FAILED)
            return await self.switchboard.answer(arrival, line)

    async def _park_again(self) -> Message:
        if await self.channel.has_moved(self.esl):  # that also stops the audio
            self.esl.let_go()
            raise ConnectionResetError("the call has gone")
        if not (command := onward.parking_again(self.channel)):
            raise ProtocolError("FreeSWITCH stopped sending audio")
        log.info("FreeSWITCH stopped sending audio, as on a change of codec: starting it again")
        return await self.esl.park_again(command)
