"""Results of slow work, kept on disk so that the next start is quick."""

import contextlib
import sqlite3
from collections.abc import Callable

import diskcache
from platformdirs import user_cache_path

_MOST_BYTES = 2_000_000_000  # an agent at the limit of sentences takes about half
_DISK_TROUBLE = (OSError, sqlite3.Error)  # a full or read-only disk only makes the start slower


class Shelf:
    def __init__(self) -> None:
        self._cache = None
        with contextlib.suppress(*_DISK_TROUBLE):
            self._cache = diskcache.Cache(user_cache_path("turnbridge"), size_limit=_MOST_BYTES)

    def kept_or_made(self, key: str, make: Callable[[], bytes]) -> bytes:
        """The key must name everything that the result depends on."""
        return self.get(key) or self.put(key, make())

    def get(self, key: str) -> bytes:
        with contextlib.suppress(*_DISK_TROUBLE):
            if self._cache is not None:
                return bytes(self._cache.get(key, b""))
        return b""

    def put(self, key: str, made: bytes) -> bytes:
        with contextlib.suppress(*_DISK_TROUBLE):
            if self._cache is not None:
                self._cache[key] = made
        return made
