"""Working through the outbox in the background, and trying again until each memo has arrived."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import Context
from functools import partial
from itertools import count
from typing import Any, TypeVar

from bridge.config import Config
from bridge.errors import StorageError
from bridge.records.clerk import Clerk
from bridge.records.delivery import routing
from bridge.records.delivery.attempts import back_off, outlast_storage_errors
from bridge.records.delivery.parcel import DeliveryError, Parcel, RefusedError
from bridge.records.outbox import Attempt
from bridge.records.record import Destination, Record
from bridge.records.store import Store

log = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_RETRY_SECONDS = 5
STOPPING_SECONDS = 2
_LONGEST_RETRY_SECONDS = 900
_LONGEST_URGENT_RETRY_SECONDS = 30
_AT_ONCE = 4  # for each channel, and as many again for urgent ones
_LONGEST_NAP_SECONDS = 30  # the clock may be set meanwhile
_HOUR, _DAY = 3600, 86400


def retry_delay(failures: int, urgent: bool) -> float:
    longest = _LONGEST_URGENT_RETRY_SECONDS if urgent else _LONGEST_RETRY_SECONDS
    return back_off(failures, FIRST_RETRY_SECONDS, longest)


class Courier:
    def __init__(self, config: Config, clerk: Clerk[Store]) -> None:
        self._config = config
        self._clerk = clerk
        self._channels = routing.channels(config)
        self._news = asyncio.Event()
        self._rounds: list[asyncio.Task[None]] = []
        self._errands: set[asyncio.Task[None]] = set()
        self._under_way: dict[int, tuple[str, bool]] = {}  # each delivery's channel and urgency

    async def start(self) -> None:
        await self._clerk.do(self._resume)
        self._rounds = [asyncio.create_task(each) for each in (self._dispatch(), self._prune())]

    async def stop(self) -> None:
        """An attempt that is cut short is made again at the next start, maybe as a duplicate."""
        for task in self._rounds:
            task.cancel()
        if self._errands:
            await asyncio.wait(self._errands, timeout=STOPPING_SECONDS)
        for task in self._errands:
            task.cancel()
        await asyncio.wait([*self._rounds, *self._errands])

    def wake(self) -> None:
        self._news.set()

    def send_unstored(self, record: Record, wav: bytes | None) -> None:
        """A full disk must not stop an urgent alert. It is tried for as long as we run."""
        for destination in routing.destinations(record, self._config):
            self._spawn(self._insist(Parcel(record, wav, destination.recipient), destination))

    def _spawn(self, errand: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(errand, context=Context())  # it outlives its call
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)

    def _resume(self, store: Store) -> None:
        for channel, waiting in store.outbox.resume().items():
            if channel not in self._channels:
                log.warning("%d deliveries wait for [%s], which is not set", waiting, channel)
        for memo in store.outbox.stranded(self._channels) if self._channels else ():
            if record := _intact(store, memo):
                store.outbox.add(memo, routing.destinations(record, self._config), record.urgent)

    async def _dispatch(self) -> None:
        while True:
            self._news.clear()
            naps = [
                await self._fill(channel, urgent)
                for urgent in (True, False)
                for channel in self._channels
            ]
            with suppress(TimeoutError):
                async with asyncio.timeout(min([*naps, _LONGEST_NAP_SECONDS])):
                    await self._news.wait()

    async def _fill(self, channel: str, urgent: bool) -> float:
        """Starts what is due in one lane, and says how long until more is."""
        # Taken first: one that ends while the queue is read may still be listed as waiting.
        busy = dict(self._under_way)
        room = _AT_ONCE - list(busy.values()).count((channel, urgent))
        queue = await self._do(lambda store: store.outbox.queue(channel, urgent, room + len(busy)))
        for delivery, due in [each for each in queue if each[0] not in busy][:room]:
            if due > time.time():
                return due - time.time()
            self._under_way[delivery] = (channel, urgent)
            self._spawn(self._deliver(delivery))
        return _LONGEST_NAP_SECONDS

    async def _deliver(self, delivery: int) -> None:
        try:
            if begun := await self._do(partial(_begin, delivery=delivery)):
                await self._attempt(*begun)
        finally:
            del self._under_way[delivery]
            self.wake()

    async def _attempt(self, attempt: Attempt, parcel: Parcel | None) -> None:
        name = f"message {attempt.memo}: {attempt.destination}"
        try:
            if not parcel:
                raise DeliveryError("it is damaged in the store")
            await routing.send(parcel, attempt.destination.channel, self._config)
        except DeliveryError as error:
            cause, in_doubt = error.in_full, error.in_doubt
            if isinstance(error, RefusedError) and attempt.destination.recipient:
                log.warning("%s: %s; sending it to the default address", name, error)
                await self._do(lambda store: store.outbox.refused(attempt, cause))
            else:
                delay = retry_delay(attempt.failures, attempt.urgent)
                log.warning("%s: %s; trying again in %g s", name, error, delay)
                await self._do(
                    lambda store: store.outbox.failed(attempt, cause, delay, in_doubt=in_doubt)
                )
        else:
            log.info("%s: sent", name)
            await self._do(lambda store: store.outbox.sent(attempt))

    async def _insist(self, parcel: Parcel, destination: Destination) -> None:
        for failures in count():
            try:
                await routing.send(parcel, destination.channel, self._config)
                return
            except DeliveryError as error:
                log.error("an urgent alert that is not stored: %s: %s", destination, error)
                if isinstance(error, RefusedError) and destination.recipient:
                    return  # the default address gets every urgent alert
            await asyncio.sleep(retry_delay(failures, urgent=True))

    async def _prune(self) -> None:
        kept = self._config.messages.keep_days * _DAY
        while True:
            if not await self._do(lambda store: store.prune(time.time() - kept)):
                await asyncio.sleep(_HOUR)

    async def _do(self, work: Callable[[Store], T]) -> T:
        delay = partial(retry_delay, urgent=True)
        return await outlast_storage_errors(lambda: self._clerk.do(work), delay, "delivery")


def _intact(store: Store, memo: int) -> Record | None:
    try:
        return store.record(memo)
    except StorageError as error:
        log.error("%s", error)
        return None


def _begin(store: Store, delivery: int) -> tuple[Attempt, Parcel | None] | None:
    if not (attempt := store.outbox.begin(delivery)):
        return None
    if not (record := _intact(store, attempt.memo)):
        return attempt, None
    return attempt, Parcel(
        record, store.wav(record.id), attempt.destination.recipient, attempt.told
    )
