"""Putting a caller through: whether the person is asked first, and what they are told."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.commands import EndCall, Outcome, Transfer
from bridge.dialogue.reply import About, Ask, Reply
from bridge.language import Language, plain
from bridge.office.party import Party
from bridge.routes import Target
from bridge.turns.question import Question


class Transfers:
    def __init__(self, operator: Party | None, language: Language, possible: bool) -> None:
        self.are_possible, self.operator = possible, operator
        self.reason = ""  # the caller's latest words on what they want
        self.unavailable: list[Party] = []
        self._language = language

    def on_request(self, party: Party | None, words: str) -> Reply:
        """Without a party, to the operator, or failing that to the dialplan's fallback."""
        language, party = self._language, party or self.operator
        reason = words if language.transfers.gives_a_reason.search(plain(words)) else self.reason
        if self._is_asked_first(party) and not reason:
            question = language.phrases.ask_reason
            return Ask(About.REASON, Question(question), (question,), party=party).again()
        return self.at_once(party, reason)

    def at_once(self, party: Party | None, reason: str = "", cause: str = "") -> Reply:
        party = party or self.operator
        warm, transfer = self._is_asked_first(party), None
        if party and party.targets:
            first, *others = party.targets
            transfer = Transfer(first, warm, reason or self.reason, party, tuple(others) * warm)
        cause = cause or f"the caller asked for {party.name if party else 'a person'}"
        return _ringing(announcement(party, warm, self._language), cause, transfer)

    def on_call(self, targets: Sequence[Target], reason: str) -> Reply:
        """Each has to accept, as a voicemail must not be what takes an emergency."""
        line, cause = self._language.phrases.ringing_on_call, "an emergency"
        if not targets:
            return _ringing(line, cause, None)
        first, *others = (target.model_copy(update={"warm": True}) for target in targets)
        return _ringing(
            line, cause, Transfer(first, True, reason, None, tuple(others), urgent=True)
        )

    def to_the_next(self, not_taken: Transfer) -> Reply:
        target, *others = not_taken.others
        transfer = replace(not_taken, target=target, warm=target.warm, others=tuple(others))
        cause = f"{not_taken.target.extension} did not take the call"
        return _ringing(self._language.phrases.trying_the_next, cause, transfer)

    def _is_asked_first(self, party: Party | None) -> bool:
        """A second try rings as any call would, so that their voicemail can take it."""
        return bool(party and party not in self.unavailable and is_warm(party))


def is_warm(party: Party) -> bool:
    return any(target.warm for target in party.targets[:1])


def announcement(party: Party | None, warm: bool, language: Language) -> str:
    phrases = language.phrases
    return (phrases.trying if warm else phrases.transferring_to).format(name=named(party, language))


def named(party: Party | None, language: Language) -> str:
    return language.phrases.someone if not party or party.is_operator else party.name


def _ringing(line: str, cause: str, transfer: Transfer | None) -> Reply:
    return Reply([line], ending=EndCall(Outcome.TRANSFER, cause, transfer), interruptible=False)
