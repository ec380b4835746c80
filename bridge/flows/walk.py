"""Going through a flow's steps until one has to wait: for the caller, or for an action."""

from dataclasses import replace

from bridge.actions.definition import OK, Result
from bridge.agent import Agent
from bridge.dialogue.reply import About, Ask, Reply, Situation
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import DECLINED, DIALPLAN, MESSAGE, TALK, Step, blanks
from bridge.flows.gleaning import Gleaning
from bridge.flows.place import Place
from bridge.flows.questions import Questions
from bridge.language import plain
from bridge.office.party import Party
from bridge.records.memo import Memo, MemoKind, MemoState
from bridge.values.expected import Kind

_MOST_FAILURES = 3
_LEFT_TO_THE_RECORDING_AFTER = 2
_MOST_VISITS = 3  # to one step, which also bounds the guesses at another caller's reference
_MOST_STEPS = 200
_LONGEST_SMALL_NUMBER = 3
_DICTATED = (Kind.PHONE, Kind.DIGITS, Kind.CODE, Kind.ZIP, Kind.POSTCODE, Kind.EMAIL)
_NEVER_READ_BACK = (Kind.TEXT, Kind.CHOICE, Kind.YES_NO)


class Walk:
    def __init__(self, agent: Agent, stock: StockReplies, caller_id: str) -> None:
        self._agent, self._flow, self._stock = agent, agent.flow, stock
        self._phrases = agent.language.phrases
        self.questions = Questions(agent, stock, caller_id)
        self.gleaning = Gleaning(agent, self.questions)

    def begin(
        self,
        step: str,
        words: str,
        situation: Situation,
        party: Party | None = None,
        text: str = "",
    ) -> Reply:
        """The request may already hold some of the values. `text` is the message itself."""
        place = self.fresh(step, words, situation, party)
        dictates = self._agent.language.flows.dictates.search(plain(words))
        if step == MESSAGE and (text or dictates):
            place = place.given({MESSAGE: text or words})
        return self._enter(place, step, words)

    def fresh(
        self, step: str, words: str, situation: Situation, party: Party | None = None
    ) -> Place:
        place, last = Place(situation.runs + 1, step, party).hearing(words), situation.place
        known = last.settled - last.unconfirmed if last else ()
        kept = {name: last.values[name] for name in known if last and self._flow.values[name].keep}
        kept = {name: value for name, value in kept.items() if value}
        return place.given(kept).settling(kept)

    def go_on(self, place: Place) -> Reply:
        is_for_nothing = not any(s.deed or s.ask or s.confirm for s in self._flow.ahead(place.step))
        for name in () if is_for_nothing else place.needed:
            if objection := self.questions.objection(place, name):
                return self.go_on(place.without([name]).turning_to(name).failing()).after(
                    *objection
                )
            if name not in place.values or self._needs_a_read_back(place, name):
                return self._collect(place.turning_to(name))
        place, confirm = place.turning_to(""), self._flow.steps[place.step].confirm
        if not confirm:
            return self._carry_out(place)
        return self.asking(self.questions.confirmation(place, confirm))

    def asking(self, ask: Ask) -> Reply:
        assert ask.place
        is_too_many = ask.place.failures > _MOST_FAILURES
        reply = self._stock.give_up_on_a_value(ask) if is_too_many else ask.again()
        return replace(reply, place=ask.place)

    def consented(self, place: Place) -> Reply:
        heard = blanks(self._flow.steps[place.step].confirm)
        return self._carry_out(place.settling(heard & place.values.keys()))

    def declined(self, place: Place) -> Reply:
        if step := self._flow.steps[place.step].on.get(DECLINED):
            return self._enter(place, step)
        reply = self._stock.anything_else(self._phrases.not_done)
        return replace(reply, place=replace(place, is_over=True))

    def dropped(self, place: Place) -> Reply:
        is_a_message = self.leaves(place) and self.texts(place)
        reply = self._stock.anything_else(*[self._phrases.will_not_pass_on] * bool(is_a_message))
        return replace(reply, place=replace(place, is_over=True))

    def stopped(self, place: Place) -> Reply:
        """The caller will give no more. A text that they gave is still left."""
        if self.texts(place) and self.leaves(place):
            return replace(self._stock.anything_else(), place=place)
        was_to_act = any(step.action for step in self._flow.ahead(place.step))
        return self.dropped(place).after(*[self._phrases.not_done] * was_to_act)

    def stuck(self, place: Place, step: Ask | None = None) -> Reply:
        """An answer to `step` is still taken in place of the person who is offered."""
        reply = self._stock.with_an_offer(self._phrases.no_way_on)
        is_a_person = reply.asks and reply.asks.about is About.PERSON
        asks = replace(reply.asks, returns_to=step) if reply.asks and is_a_person else reply.asks
        return replace(reply, asks=asks, place=place)

    def leaves(self, place: Place) -> Step | None:
        """The step ahead that would leave a memo."""
        return next((step for step in self._flow.ahead(place.step) if step.leave), None)

    def after_action(self, place: Place, result: Result | None) -> Reply:
        """None if it failed."""
        step, action = self._flow.steps[place.step], self._flow.action_at(place.step)
        if result is None:
            return self._failed(place, action.changes)
        # In "Move my Tuesday visit", the day was not the new one.
        mistaken = [
            name
            for name, value in place.values.items()
            if name not in (*place.settled, *place.needed) and value in result.values.values()
        ]
        place = place.without([*mistaken, *action.returns])
        place = place.given(result.values).settling(result.values)
        if result.outcome == OK:
            amend = step.amend or place.amend
            place = replace(place.resting_on(action.arguments), amend=amend)
        return self._enter(place, step.on.get(result.outcome, step.then))

    def memo(self, place: Place, kind: MemoKind, state: MemoState, to: str | None = None) -> Memo:
        party = place.party or (self._agent.directory.party(to) if to else None)
        parts = {name: part.value for name, part in place.parts.items()}
        values = {name: value for name, value in (parts | dict(place.values)).items() if value}
        kinds = self._flow.values
        unsettled = (n for n in values if n not in place.settled and kinds[n].kind is not Kind.TEXT)
        return Memo(
            place.memo_number,
            kind,
            state,
            party.name if party else "",
            (party.emails if party else ()) or self._agent.messages_to,
            values,
            tuple(sorted(place.unconfirmed.union(unsettled))),
            place.words,
        )

    def unfinished(self, place: Place) -> Memo | None:
        """What a caller who got no further would leave."""
        if place.is_over or not place.words:
            return None
        step = self.leaves(place)
        if not (step and step.leave):
            return None
        return self.memo(place, step.leave, MemoState.UNFINISHED, step.to)

    def _enter(self, place: Place, name: str, request: str = "") -> Reply:
        if name == TALK:
            stock = self._stock
            reply = stock.goodbye(interruptible=True) if place.leaving else stock.anything_else()
            return replace(reply, place=replace(place, is_over=True))
        if place.path.count(name) >= _MOST_VISITS or len(place.path) >= _MOST_STEPS:
            return self.stuck(place)
        step = self._flow.steps[name]
        lines = self.questions.filled(step.say or "", place)
        needed = tuple(dict.fromkeys((*place.resting_on(step.forget).needed, *step.ask)))
        place = replace(place, path=(*place.path, name), needed=needed, asking="", failures=0)
        place = replace(place, heard_lines=frozenset())
        used = {name: place.values.get(other) for name, other in step.use.items()}
        place = place.without([*step.forget, *used]).given({n: v for n, v in used.items() if v})
        if request:
            place = self.gleaning.with_others(place, request)
            place = self.gleaning.with_text_of_the_request(place, request)
        return self.go_on(place).after(*lines)

    def _needs_a_read_back(self, place: Place, name: str) -> bool:
        """Not if a confirmation will say it before anything is done with it."""
        if name in place.settled or self._flow.values[name].kind in _NEVER_READ_BACK:
            return False
        for step in self._flow.ahead(place.step):
            if name in blanks(step.confirm):
                is_spelt = place.asking == name and place.failures > 0 and self._is_hard(name)
                return is_spelt or self._is_easily_misheard(place, name)
            if step.deed:
                break
        return True

    def texts(self, place: Place) -> list[str]:
        texts = (name for name in place.needed if self._flow.values[name].kind is Kind.TEXT)
        return [name for name in texts if place.values.get(name)]

    def _is_easily_misheard(self, place: Place, name: str) -> bool:
        """So that it is read back at once, and not as one thing among many."""
        kind, value = self._flow.values[name].kind, place.values[name]
        is_a_small_number = value.isdecimal() and len(value) <= _LONGEST_SMALL_NUMBER
        return kind in _DICTATED and not is_a_small_number

    def _is_hard(self, name: str) -> bool:
        return self._flow.values[name].kind in self._agent.language.flows.spell_it

    def _collect(self, place: Place) -> Reply:
        name, questions = place.asking, self.questions
        if self._is_hard(name) and place.failures >= _LEFT_TO_THE_RECORDING_AFTER:
            reply = self.go_on(place.giving_up_on(name))
            return reply.after(self._phrases.left_to_the_recording)
        is_given = name in place.values
        return self.asking(questions.read_back(place) if is_given else questions.for_value(place))

    def _carry_out(self, place: Place) -> Reply:
        step, stock = self._flow.steps[place.step], self._stock
        if step.action:
            return self._act(place)
        if step.branch:
            value = self._value_to_branch_on(place, step.branch).casefold()
            cases = {case.casefold(): name for case, name in step.on.items()}
            return self._enter(place.resting_on([step.branch]), cases.get(value, step.then))
        if step.leave:
            return self._leave(place, step, step.leave)
        if step.transfer and not place.words:  # nobody has spoken yet
            reply = stock.with_an_offer()
        elif step.transfer:
            reply = stock.with_reason(self._agent.directory.party(step.transfer), place.words)
        elif step.end:
            reply = stock.goodbye(interruptible=True)
        else:
            return self._enter(place, step.then)
        return replace(reply, place=replace(place, is_over=True), hands_over=place.values)

    def _act(self, place: Place) -> Reply:
        """Whoever is to check an unconfirmed value needs its recording."""
        action, memos = self._flow.action_at(place.step), []
        if place.unconfirmed.intersection(action.arguments):
            memos.append(self.memo(place, MemoKind.MESSAGE, MemoState.COMPLETE))
            place = place.after_a_memo()
        lines = [self._phrases.doing_it] if action.changes else []
        return Reply(lines, place=place, memos=tuple(memos), acts=place)

    def _leave(self, place: Place, step: Step, kind: MemoKind) -> Reply:
        memo = self.memo(place, kind, MemoState.COMPLETE, step.to)
        reply = self._enter(place.resting_on(place.needed).after_a_memo(), step.then)
        return replace(reply, memos=(memo, *reply.memos), promises=memo)

    def _failed(self, place: Place, changes: bool) -> Reply:
        """If a change may or may not have been made, someone has to look."""
        phrases = self._phrases
        if not changes:
            return replace(self._stock.with_an_offer(phrases.look_up_failed), place=place)
        memo = self.memo(place, MemoKind.MESSAGE, MemoState.COMPLETE)
        memo = replace(memo, values={"failed_step": place.step, **memo.values})
        promise = [phrases.will_be_checked] * self._agent.takes_memos
        reply = self._stock.with_an_offer(phrases.action_failed, *promise)
        return replace(reply, place=place.after_a_memo(), memos=(memo,), promises=memo)

    def _value_to_branch_on(self, place: Place, name: str) -> str:
        if name in self._flow.values:
            return place.values.get(name, "")
        return self._agent.passed_in.get(name.removeprefix(DIALPLAN).lower(), "").strip()
