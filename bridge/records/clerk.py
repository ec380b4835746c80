"""The one thread that uses a store, so that work is done in order and off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, Protocol, TypeVar

from bridge.errors import StorageError


class _Closable(Protocol):
    def close(self) -> None: ...


S = TypeVar("S", bound=_Closable)
T = TypeVar("T")


class Clerk(Generic[S]):
    def __init__(self, open_store: Callable[[], S], name: str) -> None:
        self._name = name
        self._thread = ThreadPoolExecutor(1, "records")
        self._opened = self._thread.submit(open_store)
        self._closed = False

    def do(self, work: Callable[[S], T]) -> asyncio.Future[T]:
        """The future has a StorageError if the store could not be opened."""
        if self._closed:
            raise StorageError(f"the {self._name} is closed, as Turnbridge is stopping")
        return asyncio.wrap_future(self._thread.submit(lambda: work(self._opened.result())))

    async def close(self, patience: float) -> None:
        """Work that was asked for is still done after that long, but is not waited for."""
        self._closed = True
        closing = asyncio.wrap_future(self._thread.submit(self._close))
        self._thread.shutdown(wait=False)
        await asyncio.wait([closing], timeout=patience)

    def _close(self) -> None:
        if not self._opened.exception():
            self._opened.result().close()
