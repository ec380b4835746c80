"""What a confirmed turn's reply does besides speak: memos and actions. Each is done once.

A memo can be withdrawn, so a turn that left one can be taken back. An action that changes something
cannot, so its turn stands, and what the caller says next waits for its result.
"""

from dataclasses import replace

from bridge.actions.definition import Result
from bridge.agent import Agent
from bridge.commands import Act, Outbox, Store
from bridge.dialogue.exchange import Exchange
from bridge.flows.place import Place
from bridge.flows.walk import Walk
from bridge.records.memo import Memo, MemoKind, MemoState

_MOST_ACTIONS = 30
_MOST_RETELLINGS = 2


class Effects:
    def __init__(self, agent: Agent, walk: Walk, outbox: Outbox) -> None:
        self.place: Place | None = None
        self.runs = 0
        self.promised: Memo | None = None
        self.values: dict[str, str] = {}  # for the dialplan
        self._agent, self._walk, self._outbox = agent, walk, outbox
        self._promises: set[int] = set()  # jobs
        self._taken_back: list[Memo] = []
        self._put_away: Memo | None = None
        self._audio_from: dict[int, float] = {}  # by run
        self._last_run_ended = 0.0
        self._acting: Exchange | None = None  # the latest to have asked for an action
        self._actions = self._changes = 0

    @property
    def is_changing(self) -> bool:
        """Something is being changed, or is about to be as a result."""
        acting = self._acting
        return bool(acting and acting.stands and (acting.acting or acting.reply.acts))

    def carry_out(self, exchange: Exchange, may_act: bool = True) -> None:
        reply = exchange.reply
        place, memos, acts = reply.place, reply.memos, reply.acts
        reply.place, reply.memos, reply.acts = None, (), False
        if place:
            self._move_to(place, exchange.until)
        stored_again = {memo.number for memo in memos}
        for memo in self._taken_back:
            if memo.number not in stored_again:
                self._store(replace(memo, state=MemoState.WITHDRAWN))
        self._taken_back = []
        for memo in memos:
            job = self._store(memo)
            calls_off = memo.state is MemoState.WITHDRAWN and memo.kind is not MemoKind.URGENT
            if memo == reply.promises or calls_off:
                exchange.storing = job
                self._promises.add(job)
        exchange.memos += [memo for memo in memos if memo == reply.promises]
        if reply.hands_over:
            self.values, reply.hands_over = self.values | dict(reply.hands_over), None
        if acts and place and may_act:
            self._act(exchange, place)

    def go_on_unheard(self) -> None:
        """What follows from a change is done even if the caller has spoken over it."""
        if self._acting and self._acting.stands and self._acting.interrupted:
            self.carry_out(self._acting)

    def take_back(self, exchange: Exchange) -> None:
        assert exchange.situation
        self.place, self.runs = exchange.situation.place, exchange.situation.runs
        self._taken_back += exchange.memos

    def is_promised(self, job: int) -> bool:
        """Unlike a draft's, this result is never stale."""
        return job in self._promises

    def stored(self, job: int) -> None:
        self._promises.discard(job)

    def awaits(self, job: int) -> bool:
        acting = self._acting
        return bool(acting and acting.acting == job and (acting.stands or not acting.interrupted))

    def acted(self, result: Result | None) -> None:
        """None if it failed."""
        exchange = self._acting
        assert exchange and self.place
        exchange.acting = None
        self._changes += bool(result and self._is_a_change(self.place))
        rest = self._walk.after_action(self.place, result)
        exchange.news += rest.lines[: len(rest.lines) - len(rest.asks.lines if rest.asks else ())]
        exchange.reply.end_with(rest)

    def pass_on_news(self, exchange: Exchange) -> None:
        """The result of a change that the caller spoke over comes first in the next reply."""
        teller, reply = self._acting, exchange.reply
        self._acting = None
        if not (teller and teller.stands) or teller.retellings >= _MOST_RETELLINGS:
            return
        if (untold := teller.untold(self._agent.language)) and not reply.notice:
            reply.lines[:0] = [line for line in untold if line not in " ".join(reply.lines)]
            exchange.news, exchange.retellings = untold, teller.retellings + 1
            self._acting, exchange.stands = exchange, True

    def put_away(self) -> None:
        """A caller who gets no further still leaves what they said."""
        memo = self._walk.unfinished(self.place) if self.place else None
        if memo and memo != self._put_away:
            self._put_away = memo
            self._store(memo)

    def on_a_new_line(self) -> None:
        """Its audio is counted from nought again."""
        self._audio_from, self._last_run_ended = {}, 0.0

    def _move_to(self, place: Place, until: float) -> None:
        if place.run > self.runs:
            self.runs = place.run
            self.put_away()
            is_cut_short = self.place and not self.place.is_over
            earlier = self._audio_from.get(place.run - 1, 0.0) if is_cut_short else None
            self._audio_from.setdefault(
                place.run, self._last_run_ended if earlier is None else earlier
            )
        self.place, self._last_run_ended = place, max(until, self._last_run_ended)

    def _store(self, memo: Memo) -> int:
        job, is_withdrawn = self._outbox.new_job(), memo.state is MemoState.WITHDRAWN
        if memo.state is MemoState.COMPLETE or is_withdrawn:
            self.promised = None if is_withdrawn else memo
            if memo.kind is MemoKind.CALL_BACK:
                number = "" if is_withdrawn else memo.values.get("phone", "")
                self.values = self.values | {"call_back": number}
        self._outbox.put(Store(job, memo, self._audio_from.get(Place.run_of(memo.number), 0.0)))
        return job

    def _is_a_change(self, place: Place) -> bool:
        return self._agent.flow.action_at(place.step).changes

    def _act(self, exchange: Exchange, place: Place) -> None:
        self._acting, self._actions = exchange, self._actions + 1
        exchange.acting, exchange.has_acted = self._outbox.new_job(), True
        exchange.stands |= self._is_a_change(place)
        if self._actions > _MOST_ACTIONS:
            exchange.acting = None
            exchange.reply.end_with(self._walk.stuck(place))
            return
        names = self._agent.flow.action_at(place.step).arguments
        arguments = {name: place.values.get(name, "") for name in names}
        unconfirmed = place.unconfirmed.intersection(names)
        self._outbox.put(Act(exchange.acting, place.step, arguments, unconfirmed, self._changes))
