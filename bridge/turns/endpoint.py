"""How long a silence after these words means that the caller has finished.

Cutting a caller off is the worst failure, so only words that plainly invite a reply get a short
wait. Whisper ends nearly anything with a full stop, but a question mark is better evidence.
"""

from bridge.language import Language, plain
from bridge.turns.timing import Timing

_AFTER_QUESTION = 0.6
_BEFORE_ENDING = 0.7
_AFTER_STATEMENT = 1.0
_AFTER_FRAGMENT = 2.0


def wait_after(words: str, language: Language, timing: Timing) -> float:
    return min(max(_unbounded_wait(words, language), timing.min_wait), timing.max_wait)


def _unbounded_wait(words: str, language: Language) -> float:
    said, intent = plain(words), language.intent(words)
    if not intent and said.rpartition(" ")[2] in language.words.dangling:
        return float("inf")
    if language.patterns.unfinished.fullmatch(said) or language.patterns.hesitation.fullmatch(said):
        return float("inf")
    if intent in ("hello", "okay", "noted", "thanks"):  # a question often follows these
        return _AFTER_STATEMENT
    if intent in ("goodbye", "person"):  # nothing can undo the reply to these
        return _BEFORE_ENDING
    if intent:
        return 0.0
    if words.endswith(("...", ",", "-")):
        return _AFTER_FRAGMENT
    last_sentence = plain(language.sentences(words)[-1])
    if words.endswith("?") or language.patterns.question.match(last_sentence):
        return _AFTER_QUESTION if last_sentence.count(" ") >= 2 else _AFTER_STATEMENT
    return _AFTER_STATEMENT
