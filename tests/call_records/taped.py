"""A World whose call is recorded, with one level for the caller's voice and one for the agent's."""

import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "core"))
from world import MONDAY_MORNING, ByPunctuation, World

from bridge import events
from bridge.pbx.line import Caller
from bridge.records.calls.archive import Archive
from bridge.records.calls.files import Files
from bridge.records.calls.heading import Heading
from bridge.records.calls.recorder import KeptRecorder
from bridge.records.calls.replay import replay
from bridge.records.calls.scribe import Scribe

RATE = 8000
TENTH = RATE // 10
BOOKING = [
    "Can I book a visit on Tuesday at three? I'm Sam Jones, apartment 7, on 412 555 0199.",
    "A dripping tap.",
    "Yes.",
    "Yes.",
    "Yes.",
]


def with_secrets(agent, *names):
    """And with no others."""
    values = {n: v.model_copy(update={"secret": n in names}) for n, v in agent.flow.values.items()}
    return replace(agent, flow=agent.flow.model_copy(update={"values": values}))


class Taped(World):
    def __init__(self, agent, folder, *turns, audio=False, scribe=None):
        self.folder, self.recorder, self._audio, self._tenths = folder, None, audio, 0
        self.scribe = scribe or Scribe(folder)
        super().__init__(agent)
        self.let_finish()
        self.replies = [self.ask(words) for words in turns]

    def _tell(self, event):
        if not self.recorder:
            self._begin()
        super()._tell(event)

    def _begin(self):
        began, handle = MONDAY_MORNING.replace(tzinfo=self.agent.time_zone), self.core.handle
        heading = Heading.of(self.agent, "c0ffee", began, Caller("", "Sam"), True)
        self.files = Files(self.folder, heading.id)
        self.recorder = KeptRecorder(
            heading, self.agent, self.core, self.scribe, self._audio, lambda _: None
        )

        def handle_and_record(now, event):
            self._sound_until(now)
            self.recorder.handled(now, event, issued := handle(now, event))
            return issued

        self.core.handle = handle_and_record

    def _sound_until(self, now):
        while self._audio and (at := self._tenths / 10) + 0.1 <= now:
            speaks = any(start <= at < end for start, end in self.spoken[-2:])
            plays = self._playing_since is not None or any(a <= at < b for a, b in self.played[-2:])
            self.recorder.heard(at, np.full(TENTH, 0.5 * speaks, np.float32), RATE)
            self.recorder.played(at, np.full(TENTH, 0.25 * plays, np.float32), RATE)
            self._tenths += 1

    def written(self):
        self.scribe.insist((done := threading.Event()).set)
        assert done.wait(20)

    def hang_up(self):
        if not self.ending:
            self.send(events.LineClosed("the caller hung up"))
            self.wait(6)
        self.recorder.finish()
        self.written()

    def record(self):
        self.hang_up()
        with Archive(self.folder) as archive:
            return archive.record(self.files)

    def replayed(self, record, **changes):
        return replay(record, replace(self.agent, turn_model=ByPunctuation(), **changes))


if __name__ == "__main__":  # a call that is to be killed halfway through a card number
    from bridge import shipped
    from bridge.agent_folder import load_agent

    desk = load_agent("desk", shipped.AGENTS / "desk")
    call = Taped(desk, Path(sys.argv[1]), "When is the rent due?", "It's 4539 1488.", "Zero three.")
    call.written()
    print("written", flush=True)
    sys.stdin.read()
