"""Where a call hands in what a caller left: it is stored first, and delivered in the background."""

import asyncio
import logging
from dataclasses import replace
from typing import Self

from bridge.audio.pcm import Samples
from bridge.config import Config
from bridge.records.clerk import Clerk
from bridge.records.delivery.courier import Courier
from bridge.records.delivery.routing import destinations
from bridge.records.memo import Memo
from bridge.records.record import Origin, Record, to_wav
from bridge.records.store import Store

__all__ = ["Origin", "Post"]

log = logging.getLogger(__name__)

_CLOSING_SECONDS = 5


class Post:
    def __init__(self, config: Config) -> None:
        self._config = config

    async def __aenter__(self) -> Self:
        self._clerk = Clerk(lambda: Store(self._config.data_folder, create=True), "message store")
        self._courier = Courier(self._config, self._clerk)
        try:
            await self._courier.start()
        except BaseException:
            await self._clerk.close(_CLOSING_SECONDS)
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._courier.stop()
        finally:
            await self._clerk.close(_CLOSING_SECONDS)

    def keep(
        self, memo: Memo, origin: Origin, audio: Samples | None, rate: int
    ) -> asyncio.Future[None]:
        """Await it to know that the memo is on the disk; it raises StorageError if it is not.

        The write is queued by the call itself, so even a task that is cancelled before it starts
        does not lose it.
        """
        record = Record(replace(memo, values=dict(memo.values)), origin)
        wav = to_wav(audio, rate)
        hold = 0 if record.urgent else self._config.messages.hold_seconds

        def write(store: Store) -> None:
            store.keep(record, wav, destinations(record, self._config), hold)

        def send_on(written: asyncio.Future[None]) -> None:
            if error := written.exception():
                log.error("a caller's %s was not stored: %s", memo.kind, error)
            if error and record.urgent:
                self._courier.send_unstored(record, wav)
            self._courier.wake()

        written = self._clerk.do(write)
        written.add_done_callback(send_on)
        return asyncio.shield(written)
