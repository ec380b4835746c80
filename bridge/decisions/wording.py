"""What the language pack's patterns find in a turn. Nothing here needs a model."""

import re
from collections.abc import Iterator

from bridge.decisions.pack import DecisionWords
from bridge.decisions.result import Decisions
from bridge.language import Language, plain

_REACH_CHARACTERS = 45  # of an "if" or a "last year", as Whisper may give no punctuation


def by_words_alone(words: str, language: Language) -> Decisions:
    """For when the model is down. It finds only what is said in so many words."""
    signs = signs_in(words, language)
    return Decisions(danger=signs["danger"], recording=signs["recording"])


def signs_in(words: str, language: Language) -> dict[str, float]:
    """Each is 0 or 1."""
    pack, said = language.decisions, plain(words)
    clauses = [pack.harmless.sub("-", each) for each in clauses_of(words, pack)]
    danger = list(is_meant(pack.danger, clauses, pack))
    alarming = list(is_meant(pack.alarming, clauses, pack))
    is_recording = any(map(pack.recording.search, (said, *clauses)))
    signs = {
        "danger": any(danger),
        "alarming": any(alarming),
        "taken_back": not any(danger) and not all(danger + alarming),
        "harmless": pack.harmless.search(said),
        "routine": pack.routine.search(said),
        "minor": pack.minor.search(said),
        "distress": any(is_meant(pack.distress, clauses, pack)),
        "person": any(map(pack.person.search, clauses)),
        "not_for_a_person": pack.not_for_a_person.search(said),
        "recording": is_recording,
        "inquiry": is_an_inquiry(words, language),
    }
    return {name: float(bool(found)) for name, found in signs.items()}


def is_an_inquiry(words: str, language: Language) -> bool:
    pack = language.decisions
    return any(pack.inquiry.search(each) for each in clauses_of(words, pack))


def clauses_of(words: str, pack: DecisionWords) -> list[str]:
    return [plain(each) for each in pack.clause_end.split(words)]


def is_meant(pattern: re.Pattern[str], clauses: list[str], pack: DecisionWords) -> Iterator[bool]:
    """For each match, whether it is said of here and now."""
    for clause in clauses:
        for match in pattern.finditer(clause):
            start = max(0, match.start() - _REACH_CHARACTERS)
            around = (clause, start, match.end() + _REACH_CHARACTERS)
            before = (clause, start, match.start())
            is_past = pack.past.search(*around) and not pack.ongoing.search(*around)
            yield not (is_past or pack.denied.search(*before) or pack.supposed.search(*before))
