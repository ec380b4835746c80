"""The service that keeps call records: it begins them, has them shipped, and removes old ones."""

import asyncio
import contextlib
import logging
from functools import partial
from pathlib import Path
from typing import Self

from bridge import logs
from bridge.agent import Agent
from bridge.core import Core
from bridge.errors import StorageError
from bridge.records.calls import shipping
from bridge.records.calls.files import CALLS
from bridge.records.calls.heading import Heading
from bridge.records.calls.recorder import KeptRecorder, Recorder
from bridge.records.calls.scribe import Scribe
from bridge.records.calls.settings import RecordSettings

_CLOSING_SECONDS = 5
_TIDIED_EVERY_SECONDS = 600
_TIDIED_AT_MOST_EVERY_SECONDS = 1


class Keeper:
    def __init__(self, settings: RecordSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._live: set[Recorder] = set()
        self._has_news = asyncio.Event()

    async def __aenter__(self) -> Self:
        """It raises StorageError if the index cannot be opened."""
        async with contextlib.AsyncExitStack() as stack:
            self._scribe = scribe = Scribe(self._folder)
            stack.push_async_callback(scribe.close, _CLOSING_SECONDS)
            logging.getLogger("bridge").addHandler(lines := logs.ToTheWitness(logging.INFO))
            stack.callback(logging.getLogger("bridge").removeHandler, lines)
            # Records from before they were turned off still expire.
            if self._settings.enabled or await scribe.do((self._folder / CALLS).exists):
                await scribe.do(lambda: scribe.archive)
                shipper = shipping.Shipper(self._settings, self._folder)
                self._shipper = await stack.enter_async_context(shipper)
                stack.callback(asyncio.create_task(self._keep_tidy()).cancel)
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        for recorder in list(self._live):
            recorder.finish()
        await self._stack.aclose()

    def begin(self, heading: Heading, agent: Agent, core: Core) -> Recorder:
        if not self._settings.enabled:
            return Recorder(agent, core)
        with_audio = self._settings.audio
        recorder = KeptRecorder(heading, agent, core, self._scribe, with_audio, self._finished)
        self._live.add(recorder)
        return recorder

    async def tidy(self) -> None:
        scribe = self._scribe
        while await scribe.do(lambda: scribe.archive.prune(self._settings)):
            pass
        scribe.offer(lambda: scribe.archive.recover())  # its failure must not hold up the rest
        while waiting := await scribe.do(lambda: scribe.archive.not_handed_on()):
            for files, recording, summary in waiting:
                await self._shipper.enqueue(files.id, files.bundle, recording, summary)
                await scribe.do(partial(scribe.archive.handed_on, files.id))

    def _finished(self, recorder: Recorder) -> None:
        self._live.discard(recorder)
        self._has_news.set()

    async def _keep_tidy(self) -> None:
        while True:
            self._has_news.clear()
            try:
                await self.tidy()
            except (StorageError, OSError) as error:
                self._scribe.warn(error)
            await asyncio.sleep(_TIDIED_AT_MOST_EVERY_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_TIDIED_EVERY_SECONDS):
                    await self._has_news.wait()
