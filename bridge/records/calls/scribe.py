"""The one thread that writes call records. Nothing waits for it, and its queue has a limit."""

import asyncio
import logging
import math
import queue
import shutil
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from bridge.errors import StorageError
from bridge.records.calls.archive import Archive

log = logging.getLogger(__name__)

T = TypeVar("T")
MOST_WAITING = 20_000  # in steps, of about a kilobyte each
LEAST_FREE_BYTES = 200_000_000  # are left for messages, which matter more
_BETWEEN_WARNINGS_SECONDS = 600


class Scribe:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._queue: queue.SimpleQueue[tuple[Callable[[], Any], int, Future[Any]] | None]
        self._queue = queue.SimpleQueue()
        self._asked = self._done = 0  # each is written by one thread
        self._warned_at = -math.inf
        self._archive: Archive | None = None
        # A daemon, unlike an executor's thread: a disk that hangs must not keep the process alive.
        threading.Thread(target=self._work, name="call records", daemon=True).start()

    @property
    def archive(self) -> Archive:
        """Only for the work that it is given."""
        self._archive = self._archive or Archive(self.folder, create=True)
        return self._archive

    def need_room(self) -> None:
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            raise StorageError(f"{self.folder} has under {LEAST_FREE_BYTES // 10**6} MB free")

    def offer(self, work: Callable[[], object], weight: int = 1) -> bool:
        """False if it is dropped. If it fails, that is logged."""
        if self._asked - self._done > MOST_WAITING:
            self.warn("the disk is too slow")
            return False
        self._put(work, weight).add_done_callback(self._warn_of_a_failure)
        return True

    def insist(self, work: Callable[[], object]) -> None:
        """For work that holds no memory, and frees something."""
        self._put(work, 0)

    async def do(self, work: Callable[[], T]) -> T:
        result: T = await asyncio.wrap_future(self._put(work, 0))
        return result

    async def close(self, patience: float) -> None:
        closed = self._put(lambda: self._archive.close() if self._archive else None, 0)
        self._queue.put(None)
        await asyncio.wait([asyncio.wrap_future(closed)], timeout=patience)

    def warn(self, cause: object) -> None:
        if (now := time.monotonic()) - self._warned_at > _BETWEEN_WARNINGS_SECONDS:
            self._warned_at = now
            log.warning("call records are being lost, and calls go on: %s", cause)

    def _put(self, work: Callable[[], Any], weight: int) -> Future[Any]:
        done: Future[Any] = Future()
        self._asked += weight
        self._queue.put((work, weight, done))
        return done

    def _warn_of_a_failure(self, done: Future[Any]) -> None:
        if error := done.exception():
            # Any other error's text might repeat the caller's words.
            self.warn(error if isinstance(error, OSError | StorageError) else type(error).__name__)

    def _work(self) -> None:
        while job := self._queue.get():
            work, weight, done = job
            try:
                if done.set_running_or_notify_cancel():
                    done.set_result(work())
            except Exception as error:  # noqa: BLE001 - whoever asked is told
                done.set_exception(error)
            self._done += weight
            del job, work, done  # they may hold a whole call
