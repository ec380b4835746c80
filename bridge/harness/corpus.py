"""A corpus of recorded pauses, each labelled as the end of a turn or a hold within one."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bridge import tomlfile
from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.errors import ConfigError
from bridge.harness.mouth import read_recording
from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind

RATE = 8000
_LINE_NOISE_SECONDS = 0.2
_LINE_NOISE_LEVEL = 0.0005
_SECONDS = re.compile(r"\d*\.?\d+(e[-+]?0?\d)?", re.IGNORECASE)
# What a flow would have declared. Any other kind is free speech.
_DECLARED = {kind.value: Expected(kind) for kind in Kind if kind is not Kind.DIGITS} | {
    "date": Expected(Kind.DATE, with_year=True),
    "yes": Expected(Kind.YES_NO),
    "no": Expected(Kind.YES_NO),
}


@dataclass(frozen=True)
class Pause:
    clip: Path
    at: float  # where the speech ends
    is_end: bool
    kind: str
    speaker: str
    question: Question

    def audio(self) -> Samples:
        return up_to_a_pause(read_recording(self.clip, RATE), self.at)


def up_to_a_pause(clip: Samples, at: float) -> Samples:
    """The same line noise follows holds and ends, so that it cannot give the label away."""
    noise = np.random.default_rng(0).standard_normal(round(_LINE_NOISE_SECONDS * RATE), np.float32)
    noise = pcm.from_ulaw(pcm.to_ulaw(noise * np.float32(_LINE_NOISE_LEVEL)))
    return np.concatenate([clip[: round(at * RATE)], noise])


def read_pauses(corpus: Path) -> list[Pause]:
    clips = {
        row["file"]: row for _, row in read_table(corpus / "speech.tsv", "file", "kind", "prompt")
    }
    pauses = []
    for place, row in read_table(corpus / "pauses.tsv", "file", "speech_ends_s", "label"):
        label, seconds = row["label"].lower(), row["speech_ends_s"].replace(",", ".")
        if row["file"] not in clips:
            raise ConfigError(f"{place}: {row['file']} is not in speech.tsv")
        if not (corpus / row["file"]).is_file():
            raise ConfigError(f"{place}: there is no clip {corpus / row['file']}")
        if label not in ("hold", "end"):
            raise ConfigError(f"{place}: expected the label hold or end, got {row['label']!r}")
        if not _SECONDS.fullmatch(seconds):
            raise ConfigError(f"{place}: expected seconds, got {row['speech_ends_s']!r}")
        clip = clips[row["file"]]
        kind, speaker = clip["kind"].lower(), clip.get("speaker") or clip["file"]
        question = Question(clip["prompt"], _DECLARED.get(kind))
        pauses.append(
            Pause(corpus / row["file"], float(seconds), label == "end", kind, speaker, question)
        )
    if not pauses:
        raise ConfigError(f"{corpus / 'pauses.tsv'}: expected at least one pause")
    return pauses


def read_table(path: Path, *columns: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the line that names those columns, and where in the file it is."""
    lines = tomlfile.read_text(path).splitlines()
    names: list[str] = []
    for number, cells in enumerate(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE), 1):
        cells = [cell.strip().strip('"') for cell in cells]
        if names and any(cells):
            yield (
                f"{path}, line {number}",
                dict(zip(names, cells + [""] * len(names), strict=False)),
            )
        elif set(columns) <= set(map(str.lower, cells)):
            names = [cell.lower() for cell in cells]
    if not names:
        raise ConfigError(f"{path}: expected tab-separated columns named {', '.join(columns)}")
