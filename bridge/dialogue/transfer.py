"""Putting a caller through: whether the person is asked first, and what they are told."""

from collections.abc import Sequence

from bridge.commands import EndCall, Outcome, Transfer
from bridge.dialogue.reply import About, Ask, Reply
from bridge.language import Language, plain
from bridge.routes import Target
from bridge.turns.question import Question


class Transfers:
    def __init__(self, targets: Sequence[Target], language: Language, possible: bool) -> None:
        self.are_possible = possible
        self.reason = ""  # the caller's latest words on what they want
        self.unavailable: list[Target] = []
        self._language = language
        self._operator = next((target for target in targets if target.is_operator), None)

    def on_request(self, target: Target | None, words: str) -> Reply:
        """Without a target, to the operator, or failing that to the dialplan's fallback."""
        language, target = self._language, target or self._operator
        reason = words if language.transfers.gives_a_reason.search(plain(words)) else self.reason
        if self._is_asked_first(target) and not reason:
            question = language.phrases.ask_reason
            return Ask(About.REASON, Question(question), (question,), target=target).again()
        return self.at_once(target, reason)

    def at_once(self, target: Target | None, reason: str = "", cause: str = "") -> Reply:
        target = target or self._operator
        warm = self._is_asked_first(target)
        transfer = Transfer(target, warm, reason or self.reason) if target else None
        cause = cause or f"the caller asked for {target.name if target else 'a person'}"
        line = announcement(target, warm, self._language)
        return Reply([line], ending=EndCall(Outcome.TRANSFER, cause, transfer), interruptible=False)

    def _is_asked_first(self, target: Target | None) -> bool:
        """A second try rings as any call would, so that their voicemail can take it."""
        return target is not None and target.warm and target not in self.unavailable


def announcement(target: Target | None, warm: bool, language: Language) -> str:
    phrases = language.phrases
    name = phrases.someone if not target or target.is_operator else target.name
    return (phrases.trying if warm else phrases.transferring_to).format(name=name)
