"""The judges taken together: how far they agree, and what can be concluded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from bridge.harness.report.dossier import Dossier
from bridge.harness.report.questions import OVERALL, questions
from bridge.harness.report.statistics import cohens_kappa
from bridge.harness.report.tally import Tally, same_model, tally


@dataclass(frozen=True)
class Agreement:
    kappa: float | None
    agreed: int
    total: int


@dataclass(frozen=True)
class TwoJudges:
    names: tuple[str, str]
    overall: Agreement
    by_quality: Agreement


@dataclass(frozen=True)
class Panel:
    tallies: list[Tally]
    agreements: list[TwoJudges]
    conclusion: str


def panel(dossier: Dossier) -> Panel:
    tallies = [tally(dossier, judgement) for judgement in dossier.judgements.values()]
    agreements = [
        TwoJudges(
            (one.judgement.judge, other.judgement.judge),
            _agreement(one, other, [OVERALL]),
            _agreement(one, other, questions().qualities),
        )
        for one, other in combinations(tallies, 2)
    ]
    return Panel(tallies, agreements, _conclusion(tallies))


def _agreement(one: Tally, other: Tally, qualities: Iterable[str]) -> Agreement:
    """Over what both answered. A flip, like a tie, prefers neither side."""
    labels = []
    for quality in qualities:
        for pair, mine in one.outcomes[quality].items():
            theirs = other.outcomes[quality].get(pair, "unusable")
            if "unusable" not in (mine, theirs):
                labels.append((mine.replace("flip", "tie"), theirs.replace("flip", "tie")))
    return Agreement(cohens_kappa(labels), sum(a == b for a, b in labels), len(labels))


def _conclusion(tallies: Sequence[Tally]) -> str:
    if not tallies:
        return "No judge was asked."
    sound = [each for each in tallies if not each.flags]
    if not sound:
        return "No conclusion: every judge is flagged."
    decided = [each for each in sound if each.score().favours]
    sides = {each.score().favours for each in decided}
    if not sides:
        return (
            "No conclusion: no unflagged judge favours a side beyond chance. "
            "That does not show that the two are equally good."
        )
    if len(sides) == 2:
        return "No conclusion: some unflagged judges favour A and others B."
    side, first = sides.pop(), decided[0].judgement.model
    if all(same_model(first, each.judgement.model) for each in decided[1:]):
        return f"No conclusion: only one judge favours {side}, and no single judge decides."
    return (
        f"The judges favour {side}: {len(decided)} of the {len(sound)} unflagged judges do so "
        "beyond chance, and none favours the other side."
    )
