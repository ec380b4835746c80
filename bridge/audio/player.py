"""The one paced player: whole 20 ms frames on our own clock, and silence when idle.

Nothing is queued at the PBX, so stopping is immediate and what has been heard is known.
"""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bridge.audio import pcm
from bridge.audio.music import Loop
from bridge.audio.pcm import FRAME_SECONDS, MODEL_RATE, Samples
from bridge.events import Played

_FRAMES_BETWEEN_CLIPS = 10
_REWIND_FRAMES = 20  # about one word
_MOST_CATCH_UP_SECONDS = 0.1  # a longer burst would overflow the phone's jitter buffer


@dataclass
class _Clip:
    frames: Samples | None = None  # one row a frame; None while it is being rendered
    position: int = 0


class Player:
    def __init__(self, rate: int, report: Callable[[Played], None]) -> None:
        self._rate, self._report = rate, report
        self._silence = pcm.silence(FRAME_SECONDS, rate)
        self._clips: dict[int, _Clip] = {}
        self._paused = False
        self._rest = 0
        self._music: Loop | None = None
        self._wants_music = False

    def reserve(self, job: int, first: bool = False) -> None:
        """Hold a place in the order for speech that is still being rendered."""
        begun = any(clip.position for clip in self._clips.values())
        place = {job: _Clip()}
        self._clips = place | self._clips if first and not begun else self._clips | place

    def load(self, job: int, speech: Samples) -> None:
        samples = pcm.resample(speech, MODEL_RATE, self._rate)
        width = len(self._silence)
        self._clips[job].frames = np.pad(samples, (0, -len(samples) % width)).reshape(-1, width)

    def discard(self, job: int) -> None:
        self._clips.pop(job, None)

    def pause(self) -> None:
        """Stop now, and go back to the start of the word that was cut."""
        self._paused = True
        for job, clip in self._clips.items():
            if clip.frames is not None and clip.position:
                left = (len(clip.frames) - clip.position) * FRAME_SECONDS
                earliest = max(0, clip.position - _REWIND_FRAMES)
                levels = np.abs(clip.frames[earliest : clip.position]).sum(axis=1)
                clip.position = earliest + int(levels.argmin()) if earliest else 0
                self._report(Played(job, clip.position / len(clip.frames), left))

    def resume(self) -> None:
        self._paused = False

    def start_music(self, music: Samples) -> None:
        """It plays whenever no speech can, so it lasts until the answer's first audio is ready."""
        self._music, self._wants_music = self._music or Loop(music, self._rate), True

    def stop_music(self) -> None:
        self._wants_music = False

    def next_frame(self) -> Samples:
        self._rest = max(0, self._rest - 1)
        job, clip = next(iter(self._clips.items()), (0, _Clip()))
        can_speak = clip.frames is not None and not self._paused
        wanted = self._wants_music and not can_speak and not self._rest
        if self._music and (wanted or not self._music.is_silent):
            return self._music.next_frame(wanted)
        if clip.frames is None or self._paused or self._rest:
            return self._silence
        if clip.position == 0:
            self._report(Played(job, 0.0, len(clip.frames) * FRAME_SECONDS))
        frame: Samples = clip.frames[clip.position]
        clip.position += 1
        if clip.position == len(clip.frames):
            del self._clips[job]
            self._rest = _FRAMES_BETWEEN_CLIPS
            self._report(Played(job, 1.0, 0.0))
        return frame


async def every_frame(act: Callable[[], None]) -> None:
    """Calls `act` every 20 ms, without drift."""
    due = time.monotonic()
    while True:
        act()
        now = time.monotonic()
        due = max(due + FRAME_SECONDS, now - _MOST_CATCH_UP_SECONDS)
        await asyncio.sleep(due - now)
