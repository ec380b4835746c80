"""The replies that are fixed phrases. Several depend on whether a person can be reached."""

from dataclasses import dataclass, replace
from datetime import datetime

from bridge.agent import Agent
from bridge.commands import EndCall, Outcome
from bridge.dialogue.reply import About, Ask, Meant, Reply, yes_or_no_ask
from bridge.dialogue.transfer import Transfers
from bridge.language import Phrases
from bridge.office.party import Party
from bridge.office.saying import said_moment
from bridge.turns.question import Question


@dataclass(frozen=True)
class StockReplies:
    agent: Agent
    transfers: Transfers
    now: datetime  # when the call began, in the agent's zone
    returns_to: Ask | None = None  # the step that a side question was asked in

    @property
    def phrases(self) -> Phrases:
        return self.agent.language.phrases

    @property
    def can_transfer(self) -> bool:
        return self.transfers.are_possible

    def inside(self, ask: Ask) -> "StockReplies":
        """For an aside, after which the step that is waiting goes on."""
        return replace(self, returns_to=ask.step)

    def listening(self, heard_as: str = "") -> Ask:
        question = self.phrases.listening
        return Ask(About.ANYTHING, Question(heard_as or question), (question,))

    def anything_else(self, *opening: str) -> Reply:
        return yes_or_no_ask(About.ANYTHING_ELSE, self.phrases.anything_else).again(*opening)

    def after_answer(self) -> Reply:
        return self.returns_to.again() if self.returns_to else Reply()

    def unknown(self) -> Reply:
        return replace(self.with_an_offer(self.phrases.unknown), understood=False)

    def clarify(self, question: str, meant: Meant) -> Reply:
        ask = yes_or_no_ask(About.MEANING, question)
        return replace(ask, meant=meant, returns_to=self.returns_to).again()

    def clarified(self, ask: Ask, is_meant: bool) -> Reply:
        stock = self.inside(ask)
        if not (is_meant and ask.meant):
            return stock.unknown()
        reply = Reply(list(ask.meant.match.quote), matches=(ask.meant.match,))
        reply.end_with(stock.after_answer() if ask.meant.is_all else stock.unknown_rest())
        return reply

    def unknown_rest(self) -> Reply:
        return self.with_an_offer(self.phrases.unknown_rest)

    def person(self, words: str = "", party: Party | None = None) -> Reply:
        return self._out_of_reach(party) or self.transfers.on_request(party, words)

    def with_reason(self, party: Party | None, reason: str) -> Reply:
        return self._out_of_reach(party) or self.transfers.at_once(party, reason)

    def zero(self, pending: Ask) -> Reply:
        """At any hour: the PBX may have someone whom we know nothing of."""
        if not self.can_transfer:
            return self.with_an_offer(self.phrases.cannot_transfer)
        party = pending.party if pending.about is About.REASON else None
        return self.transfers.at_once(party, cause="the caller pressed 0")

    def unavailable(self, party: Party | None, *why: str) -> Reply:
        why = why or (self.phrases.unavailable,)
        if self.agent.messages:
            offer = yes_or_no_ask(About.MESSAGE, self.phrases.offer_message)
        elif self.agent.call_back:
            offer = yes_or_no_ask(About.CALL_BACK, self.phrases.offer_call_back)
        else:
            return self.anything_else(*why)
        return replace(offer, party=party).again(*why)

    def give_up_on_a_value(self, step: Ask) -> Reply:
        """A person is only offered, as what cannot be understood may be a recording."""
        phrases = self.phrases
        if not self.can_transfer:
            return self.anything_else(phrases.no_value)
        offer = yes_or_no_ask(About.PERSON, phrases.offer_person, phrases.press_for_yes)
        return replace(offer, returns_to=step).again(phrases.no_value)

    def key(self, key: str, pending: Ask) -> Reply:
        if key == "0":
            return self.zero(pending)
        if (put_off := pending.put_off or pending).question.wants_yes_or_no:
            return put_off.again(self.phrases.press_for_yes_or_no)
        return pending.step.again() if pending.step else Reply([self.key_hint()], pending)

    def key_hint(self) -> str:
        return self.phrases.key_hint if self.can_transfer else self.phrases.no_keys

    def goodbye(self, interruptible: bool) -> Reply:
        ending = EndCall(Outcome.DONE, "the caller said goodbye")
        return Reply([self.phrases.goodbye], ending=ending, interruptible=interruptible)

    def check_in(self, count: int, pending: Ask) -> Reply:
        phrases, put_off = self.phrases, pending.put_off or pending
        if put_off.about is About.REASON:
            return self.with_reason(put_off.party, "")
        if put_off.on_silence:
            return put_off.on_silence()
        if count <= 2:
            text = phrases.still_there if count == 1 else phrases.cannot_hear
            question = put_off.question._replace(text=text)
            return Ask(About.STILL_THERE, question, (text,), put_off=put_off).again()
        if count == 3 and put_off.about is About.VALUE:
            return put_off.again()
        if count == 3 and self.agent.call_back and put_off.about is not About.HUMAN:
            lines = (phrases.offer_call_back, phrases.press_for_yes)
            return yes_or_no_ask(About.CALL_BACK, *lines).again()
        ending = EndCall(Outcome.DONE, "the caller stayed silent")
        return Reply([phrases.silent_goodbye], put_off, ending)

    def trouble(self, cause: str) -> Reply:
        return self._give_up(self.phrases.trouble, Outcome.FAILED, cause)

    def too_long(self, is_a_person: bool) -> Reply:
        phrases, cause = self.phrases, "timing.max_call was reached"
        if is_a_person:
            return self._give_up(phrases.too_long, Outcome.TRANSFER, cause)
        return last_words([phrases.too_long, phrases.call_again], Outcome.DONE, cause)

    def with_an_offer(self, *lines: str) -> Reply:
        if self.returns_to:
            return self.returns_to.again(*lines)
        if self.can_transfer and not self._is_off_duty(self.transfers.operator):
            return yes_or_no_ask(About.PERSON, self.phrases.offer_person).again(*lines)
        if self.agent.call_back:
            return yes_or_no_ask(About.CALL_BACK, self.phrases.offer_call_back).again(*lines)
        return self.unavailable(None, *lines)

    def opens(self, schedule: str = "") -> str:
        calendar = self.agent.calendar
        at = calendar.next_opening(self.now, schedule) if calendar else None
        return (
            said_moment(at, self.now, self.agent.language, self.agent.region)
            if at
            else self.phrases.later
        )

    def _out_of_reach(self, party: Party | None) -> Reply | None:
        party, phrases = party or self.transfers.operator, self.phrases
        if party and self._is_off_duty(party):
            said = phrases.nobody_in if party.is_operator else phrases.not_in
            opens = self.opens(party.schedule or "")
            return self.unavailable(party, said.format(name=party.name, opens=opens))
        if not self.can_transfer and not party:
            return self.with_an_offer(phrases.cannot_transfer)
        if not self.can_transfer or (party and not party.targets):
            return self.unavailable(party, phrases.cannot_transfer)
        return None

    def _is_off_duty(self, party: Party | None) -> bool:
        """With no way to leave word, they are rung all the same, for their voicemail."""
        agent = self.agent
        if not (party and party.schedule is not None and agent.calendar):
            return False
        return agent.takes_memos and not agent.calendar.is_open(self.now, party.schedule)

    def _give_up(self, apology: str, outcome: Outcome, cause: str) -> Reply:
        phrases = self.phrases
        transferring = phrases.transferring_to.format(name=phrases.someone)
        way_on = transferring if self.can_transfer else phrases.call_again
        return last_words([apology, way_on], outcome, cause)


def last_words(lines: list[str], outcome: Outcome, cause: str) -> Reply:
    return Reply(lines, ending=EndCall(outcome, cause), interruptible=False)
