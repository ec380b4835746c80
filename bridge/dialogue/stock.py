"""The replies that are fixed phrases. Several depend on whether a person can be reached."""

from dataclasses import dataclass, replace

from bridge.commands import EndCall, Outcome
from bridge.dialogue.reply import About, Ask, Meant, Reply
from bridge.dialogue.transfer import Transfers
from bridge.language import Phrases
from bridge.routes import Target
from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind


@dataclass(frozen=True)
class StockReplies:
    phrases: Phrases
    transfers: Transfers
    can_call_back: bool
    returns_to: Ask | None = None  # the step that a side question was asked in

    @property
    def can_transfer(self) -> bool:
        return self.transfers.are_possible

    def listening(self, heard_as: str = "") -> Ask:
        question = self.phrases.listening
        return Ask(About.ANYTHING, Question(heard_as or question), (question,))

    def anything_else(self, *opening: str) -> Reply:
        return _yes_or_no(About.ANYTHING_ELSE, self.phrases.anything_else).again(*opening)

    def after_answer(self) -> Reply:
        return self.returns_to.again() if self.returns_to else Reply()

    def unknown(self) -> Reply:
        return replace(self._with_an_offer(self.phrases.unknown), understood=False)

    def clarify(self, question: str, meant: Meant) -> Reply:
        ask = _yes_or_no(About.MEANING, question)
        return replace(ask, meant=meant, returns_to=self.returns_to).again()

    def clarified(self, ask: Ask, is_meant: bool) -> Reply:
        stock = replace(self, returns_to=ask.returns_to)
        if not (is_meant and ask.meant):
            return stock.unknown()
        reply = Reply(list(ask.meant.match.quote), matches=(ask.meant.match,))
        reply.end_with(stock.after_answer() if ask.meant.is_all else stock.unknown_rest())
        return reply

    def unknown_rest(self) -> Reply:
        return self._with_an_offer(self.phrases.unknown_rest)

    def person(self, words: str = "", target: Target | None = None) -> Reply:
        return self.transfers.on_request(target, words) if self.can_transfer else self._no_way()

    def with_reason(self, target: Target | None, reason: str) -> Reply:
        return self.transfers.at_once(target, reason) if self.can_transfer else self._no_way()

    def zero(self, pending: Ask) -> Reply:
        if not self.can_transfer:
            return self._no_way()
        return self.transfers.at_once(pending.target, cause="the caller pressed 0")

    def unavailable(self) -> Reply:
        if self.can_call_back:
            offer = _yes_or_no(About.CALL_BACK, self.phrases.offer_call_back)
            return offer.again(self.phrases.unavailable)
        return self.anything_else(self.phrases.unavailable)

    def give_up_on_a_value(self) -> Reply:
        if not self.can_transfer:
            return self.anything_else(self.phrases.no_value)
        lines = [self.phrases.no_value, self._transferring]
        return _last(lines, Outcome.TRANSFER, "a value could not be understood")

    def key(self, key: str, pending: Ask) -> Reply:
        return self.zero(pending) if key == "0" else Reply([self.key_hint()], pending)

    def key_hint(self) -> str:
        return self.phrases.key_hint if self.can_transfer else self.phrases.no_keys

    def goodbye(self, interruptible: bool) -> Reply:
        ending = EndCall(Outcome.DONE, "the caller said goodbye")
        return Reply([self.phrases.goodbye], ending=ending, interruptible=interruptible)

    def check_in(self, count: int, pending: Ask) -> Reply:
        phrases, put_off = self.phrases, pending.put_off or pending
        if put_off.about is About.REASON:
            return self.with_reason(put_off.target, "")
        if count <= 2:
            text = phrases.still_there if count == 1 else phrases.cannot_hear
            question = put_off.question._replace(text=text)
            return Ask(About.STILL_THERE, question, (text,), put_off=put_off).again()
        if count == 3 and put_off.about is About.VALUE:
            return put_off.again()
        if count == 3 and self.can_call_back:
            offer = _yes_or_no(About.CALL_BACK, phrases.offer_call_back, phrases.press_for_yes)
            return offer.again()
        ending = EndCall(Outcome.DONE, "the caller stayed silent")
        return Reply([phrases.silent_goodbye], put_off, ending)

    def trouble(self, cause: str) -> Reply:
        return self._give_up(self.phrases.trouble, Outcome.FAILED, cause)

    def too_long(self) -> Reply:
        return self._give_up(self.phrases.too_long, Outcome.TRANSFER, "timing.max_call was reached")

    @property
    def _transferring(self) -> str:
        return self.phrases.transferring_to.format(name=self.phrases.someone)

    def _no_way(self) -> Reply:
        return self._with_an_offer(self.phrases.cannot_transfer)

    def _with_an_offer(self, *lines: str) -> Reply:
        if self.returns_to:
            return self.returns_to.again(*lines)
        if self.can_transfer:
            return _yes_or_no(About.PERSON, self.phrases.offer_person).again(*lines)
        if self.can_call_back:
            return _yes_or_no(About.CALL_BACK, self.phrases.offer_call_back).again(*lines)
        return self.anything_else(*lines)

    def _give_up(self, apology: str, outcome: Outcome, cause: str) -> Reply:
        way_on = self._transferring if self.can_transfer else self.phrases.call_again
        return _last([apology, way_on], outcome, cause)


def _yes_or_no(about: About, *lines: str) -> Ask:
    return Ask(about, Question(lines[0], Expected(Kind.YES_NO)), lines)


def _last(lines: list[str], outcome: Outcome, cause: str) -> Reply:
    return Reply(lines, ending=EndCall(outcome, cause), interruptible=False)
