"""Timed transcripts, for the page and for the judges."""

from dataclasses import dataclass

from bridge.harness.heard import Comparison, HeardCall, Pair, Utterance
from bridge.harness.report.dossier import Showing
from bridge.harness.report.questions import questions

_NOTABLE_SILENCE = 1.5
_NOTABLE_OVERLAP = 0.2


@dataclass(frozen=True)
class Line:
    utterance: Utterance
    timing: str  # what a reader would otherwise have to work out from the times


def lines(call: HeardCall) -> list[Line]:
    found: list[Line] = []
    latest: Utterance | None = None  # of those so far, the one that ends last
    for utterance in sorted(call.utterances, key=lambda each: each.start):
        silence = utterance.start - (latest.end if latest else 0)
        timing = ""
        if silence > _NOTABLE_SILENCE:
            timing = f"after {silence:.1f} s of silence"
        elif latest and latest.speaker != utterance.speaker and silence < -_NOTABLE_OVERLAP:
            timing = f"over the {latest.speaker}"
        found.append(Line(utterance, timing))
        if not latest or utterance.end > latest.end:
            latest = utterance
    return found


def has_recorded_caller(pair: Pair) -> bool:
    return pair.a.out_of_step_at is not None or pair.b.out_of_step_at is not None


def blind_text(comparison: Comparison, showing: Showing) -> str:
    """Both calls, with nothing of their sides, counts or failures."""
    pair = comparison.pairs[showing.pair]
    calls = {"A": pair.a, "B": pair.b}
    parts = [questions().recorded_caller] if has_recorded_caller(pair) else []
    parts += [f"Call X:\n{_text(calls[showing.x])}", f"Call Y:\n{_text(calls[showing.y])}"]
    return "\n\n".join(parts)


def _text(call: HeardCall) -> str:
    return "\n".join(map(_one_line, lines(call))) or "(silence)"


def _one_line(line: Line) -> str:
    said = line.utterance
    timing = f" ({line.timing})" if line.timing else ""
    # On one line, so that spoken words cannot pass for another speaker's or another call's.
    return f"{said.start:.1f} {said.speaker.title()}{timing}: {' '.join(said.text.split())}"
