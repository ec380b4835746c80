"""A call's record as one JSON document, and its gzipped file."""

import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from pydantic import TypeAdapter

from bridge.commands import EndCall
from bridge.errors import StorageError
from bridge.language import load_language
from bridge.records.calls import gaps, spans, timeline, verdicts
from bridge.records.calls.course import Course
from bridge.records.calls.heading import Heading
from bridge.records.calls.steps import Json, decode_step

VERSION = 1
INTERRUPTED = "interrupted"  # the outcome of a call whose end is not in its record
HEADING = TypeAdapter(Heading)
_SUMMARISED = ("id", "call", "agent", "began", "caller", "seconds", "outcome", "cause", "masked")


def assemble(heading: Heading, steps: Sequence[Json], log: Sequence[Json], whole: bool) -> Json:
    """The steps and the log have been masked. All else is worked out from them."""
    course = Course([decode_step(step) for step in steps])
    last = course.steps[-1].commands if steps else ()
    ending = next((each for each in last if isinstance(each, EndCall)), None)
    outcome = ending.outcome.value if ending else INTERRUPTED
    turns = gaps.turns(course, load_language(heading.language))
    return {
        "version": VERSION,
        **HEADING.dump_python(heading, mode="json"),
        "seconds": round(course.seconds, 3),
        "outcome": outcome,
        "cause": ending.cause if ending else "the record stops before the call's end",
        "from_journal": not whole,
        "masked": any(step.masked for step in course.steps),
        "timeline": timeline.timeline(course),
        "decisions": verdicts.decisions(course),
        "turns": turns,
        "log": list(log),
        "spans": spans.spans(heading, course, turns, outcome),
        "steps": list(steps),
    }


def summary(bundle: Json) -> Json:
    """For the index and for other programs. It has none of the caller's words."""
    known = [turn["gap_ms"] for turn in bundle["turns"] if turn["gap_ms"] is not None]
    return {key: bundle[key] for key in _SUMMARISED} | {
        "turns": len(bundle["turns"]),
        "median_gap_ms": round(median(known)) if known else None,
        "longest_gap_ms": max(known, default=None),
    }


def packed(bundle: Json) -> Iterator[bytes]:
    """Piece by piece: `json.dumps` would hold the interpreter's lock, and so every live call."""
    packer = zlib.compressobj(wbits=31)  # as gzip
    for piece in json.JSONEncoder(separators=(",", ":")).iterencode(bundle):
        yield packer.compress(piece.encode())
    yield packer.flush()


def read(path: Path) -> Json:
    try:
        bundle: Json = json.loads(gzip.decompress(path.read_bytes()))
        is_newer = bundle["version"] > VERSION
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is no call's record"
        raise StorageError(f"cannot read {path}: {cause}") from None
    if is_newer:
        raise StorageError(
            f"{path} is from a newer Turnbridge (format {bundle['version']}, and this one knows "
            f"{VERSION}); update Turnbridge"
        )
    return bundle
