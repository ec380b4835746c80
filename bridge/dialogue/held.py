"""What words said during a hold call for. Few of them cancel the work."""

from enum import Enum, auto

from bridge.language import UNCLEAR, Language, plain


class Held(Enum):
    LEAVES = auto()  # the caller no longer wants what is being looked up
    CORRECTS = auto()
    CHECKS = auto()  # "Are you still there?"
    CHATS = auto()  # "Take your time."
    ADDS = auto()


def judge_held(words: str, language: Language) -> Held:
    said, intent, patterns = plain(words), language.intent(words), language.patterns
    withdraws = patterns.never_mind.search(said) and not language.asks_something(words)
    if withdraws or intent in ("person", "call_back", "goodbye", "stop"):
        return Held.LEAVES
    if intent in ("hello", "repeat") or language.is_all_of(said, patterns.impatience.pattern):
        return Held.CHECKS
    if intent or words == UNCLEAR or language.is_all_of(said, patterns.patience.pattern):
        return Held.CHATS
    return Held.CORRECTS if patterns.supersedes.match(said) else Held.ADDS
