"""The memos of one call, and where it stands in its flows, from which an unfinished one is made."""

from dataclasses import replace

from bridge.commands import Outbox, Store
from bridge.dialogue.exchange import Exchange
from bridge.flows.place import Place
from bridge.flows.walk import Walk
from bridge.records.memo import Memo, MemoKind, MemoState


class Memos:
    def __init__(self, walk: Walk, outbox: Outbox) -> None:
        self.place: Place | None = None
        self.runs = 0
        self.promised: Memo | None = None
        self.values: dict[str, str] = {}  # for the dialplan
        self._walk, self._outbox = walk, outbox
        self._promises: set[int] = set()  # jobs
        self._taken_back: list[Memo] = []
        self._put_away: Memo | None = None
        self._audio_from: dict[int, float] = {}  # by run
        self._last_run_ended = 0.0

    def follow(self, exchange: Exchange) -> None:
        """Takes the place and the memos out of its reply, so that each is acted on once."""
        reply = exchange.reply
        if reply.place:
            self._move_to(reply.place, exchange.until)
        stored_again = {memo.number for memo in reply.memos}
        for memo in self._taken_back:
            if memo.number not in stored_again:
                self.store(replace(memo, state=MemoState.WITHDRAWN))
        for memo in reply.memos:
            job = self.store(memo)
            calls_off = memo.state is MemoState.WITHDRAWN and memo.kind is not MemoKind.URGENT
            if memo == reply.promises or calls_off:
                exchange.storing = job
                self._promises.add(job)
        exchange.memos += [memo for memo in reply.memos if memo == reply.promises]
        self.values = self.values | dict(reply.hands_over or {})
        self._taken_back, reply.place, reply.memos, reply.hands_over = [], None, (), None

    def take_back(self, exchange: Exchange) -> None:
        """What it stored is withdrawn, unless the next reply stores it again."""
        assert exchange.situation
        self.place, self.runs = exchange.situation.place, exchange.situation.runs
        self._taken_back += exchange.memos

    def overheard(self, words: str) -> None:
        """Words that get no reply still belong to a message that is being left."""
        if self.place and not self.place.is_over:
            self.place = self.place.hearing(words)

    def is_promised(self, job: int) -> bool:
        """Unlike a draft's, this result is never stale."""
        return job in self._promises

    def put_away(self) -> None:
        """A caller who gets no further still leaves what they said."""
        memo = self._walk.unfinished(self.place) if self.place else None
        if memo and memo != self._put_away:
            self._put_away = memo
            self.store(memo)

    def on_a_new_line(self) -> None:
        """Its audio is counted from nought again."""
        self._audio_from, self._last_run_ended = {}, 0.0

    def store(self, memo: Memo) -> int:
        job, is_withdrawn = self._outbox.new_job(), memo.state is MemoState.WITHDRAWN
        if memo.state is not MemoState.UNFINISHED and memo.kind is not MemoKind.URGENT:
            self.promised = None if is_withdrawn else memo
            if memo.kind is MemoKind.CALL_BACK:
                number = "" if is_withdrawn else memo.values.get("phone", "")
                self.values = self.values | {"call_back": number}
        self._outbox.put(Store(job, memo, self._audio_from.get(Place.run_of(memo.number), 0.0)))
        return job

    def _move_to(self, place: Place, until: float) -> None:
        if place.run > self.runs:
            self.put_away()
            is_cut_short = self.place and not self.place.is_over
            since = self._audio_from.get(self.runs, 0.0) if is_cut_short else self._last_run_ended
            self._audio_from.setdefault(place.run, since)
            self.runs = place.run
        self.place, self._last_run_ended = place, max(until, self._last_run_ended)
