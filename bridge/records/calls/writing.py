"""Masking one call's record and putting it on the disk. All of this runs in the scribe's thread."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bridge.records.calls import bundle, recording
from bridge.records.calls.files import Files
from bridge.records.calls.heading import Heading
from bridge.records.calls.journal import Journal
from bridge.records.calls.masking.mask import Level, Mask
from bridge.records.calls.playback import Stretch
from bridge.records.calls.scribe import Scribe
from bridge.records.calls.steps import Json, Step, encode_step


@dataclass(frozen=True)
class Audio:
    rate: int
    seconds: Mapping[int, recording.Second]
    silences: Sequence[recording.Interval]
    played: Sequence[Stretch]


class Writing:
    def __init__(self, heading: Heading, scribe: Scribe) -> None:
        self._heading, self._scribe = heading, scribe
        self._files = Files(scribe.folder, heading.id)
        self._journal: Journal | None = None
        self._has_a_hole = False

    def begin(self, mask: Mask) -> None:
        self._scribe.need_room()
        self._journal = Journal(self._files.journal, self._masked_heading(mask))

    def add_step(self, step: Step, mask: Mask) -> None:
        if self._journal:
            self._add(mask.cautious(encode_step(step)))

    def add_line(self, line: Json, mask: Mask) -> None:
        self._add(line | {"text": mask.text(line["text"])})

    def add_audio(self, audio: Audio, mask: Mask) -> None:
        if not self._journal:  # after a crash, nothing would lead to the file
            return
        telling = (each for each in audio.played if mask.said(each.say.text) != each.say.text)
        silences = [*audio.silences, *((each.start, each.end or float("inf")) for each in telling)]
        path, seconds = self._files.recording, dict[int, recording.Second]()
        try:
            self._scribe.need_room()
            seconds |= audio.seconds
        finally:  # a silence takes no room, and hides what is already there
            if seconds or path.exists():
                recording.write(path, audio.rate, seconds, silences)

    def finish(
        self,
        steps: Sequence[Step],
        log: Sequence[Json],
        mask: Mask,
        levels: Sequence[tuple[float, Level]],
    ) -> None:
        try:
            self._scribe.need_room()
            masked, so_far = [], Level.KNOWN
            for step in steps:
                _, level = levels[bisect_right(levels, step.at, key=lambda each: each[0]) - 1]
                masked.append(mask.step(encode_step(step), level, so_far))
                so_far = max(so_far, level, mask.level if "masked" in masked[-1] else level)
            lines = [line | {"text": mask.text(line["text"])} for line in log]
            record = bundle.assemble(self._masked_heading(mask), masked, lines, whole=True)
            self._scribe.archive.add(record)
        finally:
            self.abandon()

    def abandon(self) -> None:
        """A journal that is left behind is made into a record later."""
        if self._journal:
            self._journal.close()
        self._journal = None

    def _add(self, line: Json) -> None:
        """A journal that has failed stays locked, or it would be taken for a dead call's."""
        if self._journal and not self._has_a_hole:
            self._has_a_hole = True
            self._journal.add(line)
            self._has_a_hole = False

    def _masked_heading(self, mask: Mask) -> Heading:
        passed_in = mask.values(self._heading.passed_in)
        return replace(self._heading, passed_in=passed_in)
