"""Where a finished call's record is handed in: it is queued first, and sent in the background."""

import asyncio
import json
import logging
from pathlib import Path
from typing import Any, Self

from bridge.records.calls.shipping.backlog import LAYOUT, OTLP, S3, WEBHOOK, Backlog
from bridge.records.calls.shipping.lane import Lane
from bridge.records.calls.shipping.settings import ShippingSettings
from bridge.records.clerk import Clerk

log = logging.getLogger(__name__)

STOPPING_SECONDS: float = 1


class Shipper:
    def __init__(self, settings: ShippingSettings, data_folder: Path) -> None:
        self._settings = settings
        self._folder = data_folder
        tables = {S3: settings.s3, WEBHOOK: settings.webhook, OTLP: settings.otlp}
        self._destinations = [name for name, table in tables.items() if table]
        self._clerk: Clerk[Backlog] | None = None
        self._lanes: dict[str, Lane] = {}
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        """It raises StorageError if the queue cannot be opened."""
        if not (self._destinations or (self._folder / LAYOUT.file_name).exists()):
            return self
        self._clerk = Clerk(lambda: Backlog(self._folder, create=True), "shipping queue")
        try:
            waiting = await self._clerk.do(Backlog.resume)
        except BaseException:
            await self._clerk.close(STOPPING_SECONDS)
            raise
        for name in sorted(waiting.keys() - self._destinations):
            log.warning(
                "%d call records wait for [records.%s], which is not set; set it, or delete them",
                waiting[name],
                name,
            )
        for name in self._destinations:
            self._lanes[name] = Lane(name, self._settings, self._clerk, self._wake_webhook)
        self._tasks = [asyncio.create_task(lane.run()) for lane in self._lanes.values()]
        return self

    async def __aexit__(self, *_: object) -> None:
        """An attempt that is cut short is made again at the next start."""
        for lane in self._lanes.values():
            lane.stop()
        try:
            if self._tasks:
                await asyncio.wait(self._tasks, timeout=STOPPING_SECONDS)
        finally:
            for task in self._tasks:
                task.cancel()
            if self._clerk:
                await self._clerk.close(STOPPING_SECONDS)

    async def enqueue(
        self, call_id: str, bundle: Path, recording: Path | None, summary: dict[str, Any]
    ) -> None:
        """It is on the disk when this returns, or StorageError is raised.

        The files must stay while the call is `pending`. Handing a call in again changes nothing.
        """
        if not (self._clerk and self._destinations):
            return
        text = json.dumps(summary)
        written = self._clerk.do(
            lambda backlog: backlog.add(call_id, self._destinations, bundle, recording, text)
        )
        written.add_done_callback(lambda _: self._wake_all())
        await asyncio.shield(written)

    def _wake_all(self) -> None:
        for lane in self._lanes.values():
            lane.wake()

    def _wake_webhook(self) -> None:
        if WEBHOOK in self._lanes:
            self._lanes[WEBHOOK].wake()
