"""What words said over the agent mean. It has already paused: it gives way first, then decides."""

from enum import Enum, auto

from bridge.language import Language, plain

_SHORTEST_NEW_QUESTION_WORDS = 4


class Overlap(Enum):
    BACKCHANNEL = auto()  # resume
    CONTINUATION = auto()  # the agent came in too early: join them to the last turn
    INTERRUPTION = auto()  # drop the rest of the reply


def judge_overlap(
    words: str, language: Language, *, just_replied: bool, question_heard: bool, leaving: bool
) -> Overlap:
    intent = language.intent(words)
    if leaving:  # the last chance to keep a caller who is still there
        agrees = intent in ("goodbye", "thanks", "okay", "noted")
        return Overlap.BACKCHANNEL if agrees else Overlap.INTERRUPTION
    if question_heard and intent in ("yes", "no"):
        return Overlap.INTERRUPTION
    if intent == "hello" or language.patterns.backchannel.fullmatch(plain(words)):
        return Overlap.BACKCHANNEL
    new_question = words.endswith("?") and len(words.split()) >= _SHORTEST_NEW_QUESTION_WORDS
    goes_on = language.patterns.follow_up.fullmatch(plain(words))
    if just_replied and not intent and (goes_on or not new_question):
        return Overlap.CONTINUATION
    return Overlap.INTERRUPTION
