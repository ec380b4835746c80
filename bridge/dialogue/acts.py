"""The actions of one call. Each runs once, and the result of a change is never lost.

A look-up is dropped if the caller speaks over it. A change cannot be. So it starts only after "One
moment" has been played, which is time for the "but" of a "Yes, but". From then on its turn stands,
and what the caller says next waits for its result.
"""

from typing import NamedTuple

from bridge.actions.definition import Result
from bridge.agent import Agent
from bridge.commands import Act, Outbox
from bridge.dialogue.exchange import Exchange
from bridge.dialogue.memos import Memos
from bridge.flows.place import Place
from bridge.flows.walk import Walk
from bridge.turns.keys import without_keys

_MOST_ACTIONS = 30
_MOST_RETELLINGS = 3


class _Running(NamedTuple):
    job: int
    exchange: Exchange
    place: Place


class Acts:
    def __init__(self, agent: Agent, walk: Walk, memos: Memos, outbox: Outbox) -> None:
        self._agent, self._walk, self._memos, self._outbox = agent, walk, memos, outbox
        self._running: _Running | None = None
        self._teller: Exchange | None = None  # has the result of a change, maybe unheard
        self._retellings = self._actions = self._changes = 0

    @property
    def is_changing(self) -> bool:
        return bool(self._running and self._running.exchange.stands)

    def is_a_change(self, place: Place | None) -> bool:
        return bool(place and self._agent.flow.action_at(place.step).changes)

    def start(self, exchange: Exchange) -> None:
        place, exchange.reply.acts = exchange.reply.acts, None
        assert place
        action = self._agent.flow.action_at(place.step)
        self._actions += 1
        if self._actions > _MOST_ACTIONS:
            exchange.reply.end_with(self._walk.stuck(place))
            return
        self._running = _Running(self._outbox.new_job(), exchange, place)
        exchange.is_acting = exchange.has_acted = True
        exchange.stands |= action.changes
        arguments = {name: place.values.get(name, "") for name in action.arguments}
        unconfirmed = place.unconfirmed.intersection(arguments)
        self._outbox.put(Act(self._running.job, place.step, arguments, unconfirmed, self._changes))

    def awaits(self, job: int) -> bool:
        running = self._running
        is_wanted = running and (running.exchange.stands or not running.exchange.interrupted)
        return bool(running and running.job == job and is_wanted)

    def finish(self, result: Result | None) -> Exchange:
        """None if it failed. Gives the exchange whose reply this has added to."""
        assert self._running
        (_, exchange, place), self._running = self._running, None
        exchange.is_acting = False
        self._changes += bool(result and self.is_a_change(place))
        rest = self._walk.after_action(place, result)
        exchange.reply.end_with(rest)
        if exchange.stands:
            asked = len(rest.asks.lines) if rest.asks else 0
            exchange.news += rest.lines[: len(rest.lines) - asked]
            self._teller, self._retellings = exchange, 0
        return exchange

    def pass_on_news(self, exchange: Exchange) -> None:
        """A result that the caller spoke over comes first in the next reply, danger's aside."""
        teller, reply = self._teller, exchange.reply
        if not teller or reply.notice:
            return
        untold = teller.untold(self._agent.language)
        self._retellings += bool(without_keys(exchange.words))
        self._teller = exchange if untold and self._retellings <= _MOST_RETELLINGS else None
        if self._teller:
            reply.lines[:0] = [line for line in untold if line not in " ".join(reply.lines)]
            exchange.news = untold + exchange.news

    def give_up(self) -> None:
        """The line is being let go. Someone has to see to a change whose result never came."""
        if self._running and self.is_changing:
            self._running.exchange.is_acting = False
            for memo in self._walk.after_action(self._running.place, None).memos:
                self._memos.store(memo)
        self._running = None
