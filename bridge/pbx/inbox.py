"""What a line has received and the call has not yet taken, when it has more than one source."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Coroutine

from bridge.pbx.line import Audio


class Inbox:
    """It ends when any of its sources does, and raises what that source raised."""

    def __init__(self) -> None:
        self._received: deque[Audio | str] = deque()
        self._sources: list[asyncio.Task[None]] = []
        self._changed = asyncio.Event()

    def fill_from(self, source: Coroutine[None, None, None]) -> None:
        self._sources.append(asyncio.create_task(source))
        self._sources[-1].add_done_callback(lambda _: self._changed.set())

    def put(self, received: Audio | str) -> None:
        self._received.append(received)
        self._changed.set()

    async def wait(self, seconds: float) -> None:
        """Until the first thing has come, or the end."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)

    async def get(self) -> Audio | str | None:
        if self._received:
            await asyncio.sleep(0)  # a backlog must not hold up the other calls
        while not self._received:
            if ended := next(filter(asyncio.Task.done, self._sources), None):
                return ended.result()
            self._changed.clear()
            await self._changed.wait()
        return self._received.popleft()

    async def aclose(self) -> None:
        for source in self._sources:
            source.cancel()
        await asyncio.gather(*self._sources, return_exceptions=True)
