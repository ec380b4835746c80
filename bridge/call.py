"""One call's asyncio task: it feeds events to the core and carries out its commands."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Protocol, assert_never

from bridge import commands, events, logs
from bridge.actions.requests import request_for
from bridge.actions.runner import Actions
from bridge.agent import Agent
from bridge.audio import pcm
from bridge.audio.echo import Echo
from bridge.audio.listener import Listener
from bridge.audio.pcm import FRAME_SECONDS, Samples
from bridge.audio.player import Player, every_frame
from bridge.audio.vad import Vad
from bridge.commands import EndCall
from bridge.engines.pool import Engines
from bridge.errors import ActionError, EngineError, ProtocolError, StorageError, WrongCodecError
from bridge.events import Event
from bridge.pbx import variables
from bridge.pbx.line import Arrival, Audio, Line
from bridge.records.calls.keeper import Keeper
from bridge.records.calls.recorder import Recorder
from bridge.records.post import Origin, Post

log = logging.getLogger(__name__)

_MISSING_AUDIO_SECONDS = 0.2  # a PBX sends nothing during hold, keys and suppressed silence
_FLUSH_SECONDS = 0.5  # of silence, to end a sound that a hang-up cut short
_LAST_WORD_SECONDS = 0.2  # for the phone to play out its jitter buffer


class Machine(Protocol):
    """The core, or a briefing."""

    @property
    def deadline(self) -> float | None: ...

    @property
    def values(self) -> dict[str, str]: ...

    def handle(self, now: float, event: Event) -> list[commands.Command]: ...


@dataclass(frozen=True)
class Talk:
    """A conversation, which outlasts its line when a warm transfer brings the caller back."""

    agent: Agent
    machine: Machine
    recorder: Recorder
    began: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Services:
    engines: Engines
    new_vad: Callable[[], Vad]
    post: Post
    actions: Actions
    records: Keeper


class Call:
    def __init__(self, talk: Talk, arrival: Arrival, line: Line, services: Services) -> None:
        self._agent, self._machine, self._began = talk.agent, talk.machine, talk.began
        self._arrival, self._line, self._recorder = arrival, line, talk.recorder
        self._engines, self._post, self._actions = services.engines, services.post, services.actions
        self._vad = services.new_vad()
        self._events: asyncio.Queue[Event] = asyncio.Queue()
        self._player = Player(line.rate, self._events.put_nowait)
        self._echo = Echo(line.rate)
        self._listener: Listener | None = None
        self._tasks = asyncio.TaskGroup()
        self._jobs: dict[int, asyncio.Task[None]] = {}
        self._last_audio_at = time.monotonic()

    @property
    def audio_arrived(self) -> bool:
        return self._listener is not None

    async def run(self, opening: Event) -> EndCall:
        async with self._tasks:
            streams = [
                self._tasks.create_task(self._watch(each))
                for each in (self._listen, self._play, self._notice_lost_control)
            ]
            self._events.put_nowait(opening)
            ending = await self._converse()
            for task in list(self._jobs.values()):
                task.cancel()
            await asyncio.sleep(_LAST_WORD_SECONDS if not streams[0].done() else 0)
            for task in streams:
                task.cancel()
        return ending

    async def _converse(self) -> EndCall:
        while True:
            event: Event = events.TimePassed()
            deadline = self._machine.deadline
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if deadline is None else deadline - self._now()):
                    event = await self._events.get()
            now = self._now()
            issued = self._machine.handle(now, event)
            self._recorder.handled(now, event, issued)
            for command in issued:
                if isinstance(command, EndCall):
                    return command
                self._carry_out(command)

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _carry_out(self, command: commands.Order) -> None:
        match command:
            case commands.PausePlayback():
                self._player.pause()
            case commands.ResumePlayback():
                self._player.resume()
            case commands.Music(on=True):
                self._player.start_music(self._engines.hold_music(self._agent))
            case commands.Music():
                self._player.stop_music()
            case commands.Cancel(job):
                self._player.discard(job)
                if job in self._jobs:
                    self._jobs[job].cancel()
            case commands.Note(text):
                log.info("%s", text)
            case commands.Store():
                self._arrival.publish(variables.collected(self._machine.values))
                self._start(command.job, self._told_of(command.job, self._keep(command)))
            case _:
                if isinstance(command, commands.Say):
                    self._player.reserve(command.job, command.first)
                self._start(command.job, self._work(command))

    def _start(self, job: int, work: Coroutine[None, None, None]) -> None:
        """It is cancelled when the call ends. The post and the actions then go on without it."""
        task = self._jobs[job] = self._tasks.create_task(work)
        task.add_done_callback(lambda _: self._jobs.pop(job))

    async def _work(self, command: commands.Work | commands.Act) -> None:
        engines, agent, job, tell = self._engines, self._agent, command.job, self._events.put_nowait
        try:
            match command:
                case commands.Recognise(_, spans, expected, slowly):
                    assert self._listener
                    tape = self._listener.tape
                    samples = tape.cut(spans)
                    heard = await engines.recognise(agent, samples, tape.rate, expected, slowly)
                    tell(events.Recognised(job, heard))
                case commands.Decide() | commands.Search() | commands.Write():
                    await engines.think(agent, command, tell)
                case commands.Say(text=text, pace=pace):
                    self._player.load(job, await engines.render(agent, text, pace))
                    self._recorder.rendered(self._now(), job)
                case commands.Act():
                    request = request_for(command, agent, logs.call_id.get())
                    tell(events.Acted(job, await self._actions.run(request)))
                case _:
                    assert_never(command)
        except (EngineError, ActionError) as error:
            if isinstance(error, EngineError):  # the runner logs its own
                log.warning("%s", error)
            tell(events.JobFailed(job, str(error)))

    def _keep(self, command: commands.Store) -> Awaitable[None]:
        """Queued at once, as the call may end before a task could start."""
        caller, listener, recorder = self._arrival.caller, self._listener, self._recorder
        memo = recorder.masked_memo(command.memo)
        origin = Origin(logs.call_id.get(), self._agent.name, caller.number, caller.name)
        audio = listener.reel.since(command.since, recorder.hides_sound) if listener else None
        log.info("storing a memo: %s, %s", memo.kind, memo.state)
        return self._post.keep(memo, origin, audio, listener.tape.rate if listener else 0)

    async def _told_of(self, job: int, kept: Awaitable[None]) -> None:
        try:
            await kept
        except StorageError as error:
            self._events.put_nowait(events.JobFailed(job, str(error)))
        else:
            self._events.put_nowait(events.Stored(job))

    async def _watch(self, stream: Callable[[], Awaitable[None]]) -> None:
        try:
            await stream()
        except WrongCodecError as error:
            self._events.put_nowait(events.HearingLost(str(error)))
        except ProtocolError as error:
            self._closed(str(error), broken=True)
        except ConnectionError:
            # Asterisk resets the connection on an ordinary hang-up too.
            self._closed("the peer reset the connection")
        except OSError as error:
            self._closed(str(error), broken=True)

    def _closed(self, cause: str, broken: bool = False) -> None:
        if self._listener:
            self._hear(self._listener, pcm.silence(_FLUSH_SECONDS, self._listener.tape.rate))
        self._events.put_nowait(events.LineClosed(cause, broken))

    async def _notice_lost_control(self) -> None:
        await self._arrival.control_lost.wait()
        self._events.put_nowait(events.ControlLost())

    async def _listen(self) -> None:
        while (received := await self._line.receive()) is not None:
            if isinstance(received, Audio):
                self._listener = self._listener or Listener(received.rate, self._vad, self._echo)
                self._last_audio_at = time.monotonic()
                self._recorder.heard(self._now(), received.samples, received.rate)
                self._hear(self._listener, received.samples)
            else:
                self._events.put_nowait(events.KeyPressed(received))
        self._closed("the caller hung up")

    async def _play(self) -> None:
        await every_frame(self._play_frame)

    def _play_frame(self) -> None:
        frame = self._player.next_frame()
        self._line.send(frame)
        self._echo.played(frame)
        self._recorder.played(self._now(), frame, self._line.rate)
        if self._listener and time.monotonic() - self._last_audio_at > _MISSING_AUDIO_SECONDS:
            self._hear(self._listener, pcm.silence(FRAME_SECONDS, self._listener.tape.rate))

    def _hear(self, listener: Listener, samples: Samples) -> None:
        for change in listener.hear(samples):
            self._events.put_nowait(change)
