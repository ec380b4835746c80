"""What words said over the agent mean. It has already paused: it gives way first, then decides."""

from enum import Enum, auto

from bridge.language import Language, plain
from bridge.turns.contract import ReplyState
from bridge.values.reading import yes_or_no

_SHORTEST_NEW_QUESTION_WORDS = 4


class Overlap(Enum):
    BACKCHANNEL = auto()  # resume
    CONTINUATION = auto()  # the agent came in too early: join them to the last turn
    INTERRUPTION = auto()  # drop the rest of the reply


def judge_overlap(
    words: str, last_turn: str, reply: ReplyState, language: Language, *, just_replied: bool
) -> Overlap:
    said, intent, patterns = plain(words), language.intent(words), language.patterns
    answer = yes_or_no(words, language)
    nothing_more = answer == "yes" or intent == "no"
    if nothing_more and just_replied and answer == yes_or_no(last_turn, language):
        return Overlap.BACKCHANNEL  # "Yes. That's right."
    if intent in ("yes", "thanks") and just_replied and yes_or_no(last_turn, language) == "yes":
        return Overlap.BACKCHANNEL  # "Yes. Please."
    if reply.leaving:  # the last chance to keep a caller who is still there
        agrees = intent in ("goodbye", "thanks", "okay", "noted")
        return Overlap.BACKCHANNEL if agrees else Overlap.INTERRUPTION
    if answer and reply.asks_yes_or_no:
        return Overlap.INTERRUPTION
    if intent == "hello" or patterns.backchannel.fullmatch(said):
        return Overlap.BACKCHANNEL
    if reply.is_about_to_act and last_turn:
        return Overlap.CONTINUATION
    acknowledges = reply.begun and patterns.acknowledgment.match(said)  # "Okay, but"
    if intent or acknowledges or not last_turn:
        return Overlap.INTERRUPTION
    new_question = words.endswith("?") and len(words.split()) >= _SHORTEST_NEW_QUESTION_WORDS
    if not reply.begun or (just_replied and patterns.follow_up.fullmatch(said)):
        return Overlap.CONTINUATION
    if not new_question and (just_replied or patterns.correction.match(said)):
        return Overlap.CONTINUATION
    return Overlap.INTERRUPTION
