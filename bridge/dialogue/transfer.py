"""Putting a caller through: to whom, whether that person is asked first, and what they are told."""

import re
from collections.abc import Sequence

from bridge.commands import EndCall, Outcome, Transfer
from bridge.dialogue.reply import About, Ask, Reply
from bridge.language import Language, plain
from bridge.routes import Target
from bridge.turns.question import Question


class Transfers:
    def __init__(self, targets: Sequence[Target], language: Language) -> None:
        self.reason = ""  # the caller's latest words on what they want
        self._language = language
        self._by_name = {plain(name): target for target in targets for name in target.names}
        self._operator = next((target for target in targets if target.is_operator), None)
        self._unavailable: set[Target] = set()

    def asked_for(self, words: str) -> Target | None:
        """The target that the whole turn asks to be put through to."""
        said, language = plain(words), self._language
        if language.vetoes["person"].search(words):
            return None
        for name in sorted((name for name in self._by_name if name in said), key=len, reverse=True):
            request = language.patterns.asks_for.pattern.replace("NAME", re.escape(name))
            if language.is_all_of(said, request):
                return self._by_name[name]
        return None

    def put_through(self, cause: str, target: Target | None, words: str, ask_why: bool) -> Reply:
        """Without a target, to the operator, or failing that to the dialplan's fallback."""
        phrases, target = self._language.phrases, target or self._operator
        reason = words if self._language.patterns.gives_a_reason.search(words) else self.reason
        if not target or not target.warm or target in self._unavailable:
            # A second try rings as any call would, so that their voicemail can take it.
            transfer = Transfer(target) if target else None
            return self._announce(phrases.transferring_to, cause, transfer)
        if ask_why and not reason:
            question = phrases.ask_reason
            return Ask(About.REASON, Question(question), (question,), target=target).again()
        return self.ring(cause, target, reason)

    def ring(self, cause: str, target: Target, reason: str) -> Reply:
        transfer = Transfer(target, warm=True, reason=reason)
        return self._announce(self._language.phrases.trying, cause, transfer)

    def was_unavailable(self, target: Target) -> None:
        self._unavailable.add(target)

    def _announce(self, phrase: str, cause: str, transfer: Transfer | None) -> Reply:
        target = transfer.target if transfer else None
        line = phrase.format(name=spoken_name(target, self._language))
        return Reply([line], ending=EndCall(Outcome.TRANSFER, cause, transfer), interruptible=False)


def spoken_name(target: Target | None, language: Language) -> str:
    return language.phrases.someone if not target or target.is_operator else target.name
