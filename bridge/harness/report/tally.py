"""What one judge's verdicts come to, once the key is applied."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.harness.heard import Comparison
from bridge.harness.report.dossier import Choice, Dossier, Judgement, Letter, Showing
from bridge.harness.report.questions import OVERALL, questions
from bridge.harness.report.statistics import SIGNIFICANT, sign_test

Outcome = Literal["A", "B", "tie", "flip", "unusable"]
Answer = tuple[Showing, Choice | None]

_MOST_UNUSABLE = 0.2


@dataclass(frozen=True)
class Score:
    counts: Counter[Outcome]

    @property
    def p(self) -> float:
        return sign_test(self.counts["A"], self.counts["B"])

    @property
    def favours(self) -> Letter | None:
        if self.p >= SIGNIFICANT:
            return None
        return "A" if self.counts["A"] > self.counts["B"] else "B"


@dataclass(frozen=True)
class Tally:
    judgement: Judgement
    outcomes: dict[str, dict[int, Outcome]]  # by quality, then by pair
    flags: list[str]  # each is a reason to leave it out of the conclusion
    notes: list[tuple[Showing, str]]

    def score(self, quality: str = OVERALL) -> Score:
        return Score(Counter(self.outcomes[quality].values()))


def tally(dossier: Dossier, judgement: Judgement) -> Tally:
    showings = dossier.showings
    answers: dict[tuple[str, int], list[Answer]] = defaultdict(list)
    for showing_id, verdict in judgement.verdicts.items():
        showing = showings[showing_id]
        for quality, choice in verdict.scores.items():
            answers[quality, showing.pair].append((showing, choice))
    outcomes: dict[str, dict[int, Outcome]] = {q: {} for q in (OVERALL, *questions().qualities)}
    for (quality, pair), given in answers.items():
        outcomes[quality][pair] = _outcome(given)
    # A pair counts once: its six qualities are far from independent of each other.
    for pair in {pair for _, pair in answers} - outcomes[OVERALL].keys():
        outcomes[OVERALL][pair] = _majority(by[pair] for by in outcomes.values() if pair in by)
    flags = [
        judgement.failure and f"Failed: {judgement.failure}",
        _nonsense(judgement),
        _position(list(answers.values())),
        _own_model(judgement.model, dossier.comparison),
        _sighted(judgement),
    ]
    notes = [(showings[at], each.note) for at, each in judgement.verdicts.items() if each.note]
    return Tally(judgement, outcomes, [flag for flag in flags if flag], notes)


def _outcome(answers: Sequence[Answer]) -> Outcome:
    """A side wins only if it wins in every order that was asked."""
    if any(choice is None for _, choice in answers):
        return "unusable"
    winners = {each.x if choice == "X" else each.y for each, choice in answers if choice != "tie"}
    if len(winners) == 2:
        return "flip"
    return "tie" if any(choice == "tie" for _, choice in answers) else winners.pop()


def _majority(outcomes: Iterable[Outcome]) -> Outcome:
    counts = Counter(outcomes)
    if counts["A"] != counts["B"]:
        return "A" if counts["A"] > counts["B"] else "B"
    if counts["unusable"] == counts.total():
        return "unusable"
    return "flip" if counts["flip"] > counts["tie"] + counts["A"] + counts["B"] else "tie"


def _nonsense(judgement: Judgement) -> str:
    choices = [each for verdict in judgement.verdicts.values() for each in verdict.scores.values()]
    unusable = choices.count(None)
    if unusable <= _MOST_UNUSABLE * len(choices):
        return ""
    return f"Gave no usable answer to {unusable} of {len(choices)} questions."


def _position(by_question: Sequence[Sequence[Answer]]) -> str:
    """Found by a sign test over the pairs, or by flips one way in most of what it did not tie."""
    by_pair: dict[int, Counter[Choice | None]] = defaultdict(Counter)
    for answers in by_question:
        for showing, choice in answers:
            by_pair[showing.pair][choice] += 1
    chosen = sum(by_pair.values(), Counter[Choice | None]())
    liked: Choice = "X" if chosen["X"] > chosen["Y"] else "Y"
    leanings = [each["X"] > each["Y"] for each in by_pair.values() if each["X"] != each["Y"]]
    decided = [each for each in by_question if _outcome(each) in ("A", "B", "flip")]
    flips = sum(_outcome(each) == "flip" and each[0][1] == liked for each in decided)
    p = sign_test(leanings.count(True), leanings.count(False))
    if p >= SIGNIFICANT and flips <= len(decided) / 2:
        return ""
    return (
        f"Follows the position: it chose the call shown {'first' if liked == 'X' else 'second'} "
        f"in {chosen[liked]} of {chosen['X'] + chosen['Y']} choices."
    )


def _own_model(model: str, comparison: Comparison) -> str:
    sides = {"A": comparison.a, "B": comparison.b}
    own = [letter for letter, side in sides.items() if same_model(model, side.llm)]
    if not own:
        return ""
    return f"Also writes the replies of {' and '.join(own)}, and may favour its own wording."


def _sighted(judgement: Judgement) -> str:
    sighted = sum(not verdict.blind for verdict in judgement.verdicts.values())
    if not sighted:
        return ""
    return f"Not blind: gave {sighted} of {len(judgement.verdicts)} verdicts after seeing results."


def same_model(one: str, other: str) -> bool:
    """By name, whoever published it and however it is quantised."""
    return bool(_bare_name(one)) and _bare_name(one) == _bare_name(other)


def _bare_name(model: str) -> str:
    path = model.lower().rstrip("/").removesuffix("/model.gguf")
    name = re.split(r"/|--|:(?=.*\.gguf$)", path)[-1]
    packaging = r"[-_.:](gguf|instruct|chat|it|latest|i?q\d\w*|b?fp?(16|32))(?![a-z0-9])"
    return re.sub(r"[\W_]", "", re.sub(packaging, "", name))
