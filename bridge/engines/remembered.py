"""What a model makes of an agent's own texts, kept on disk so that the next start is quick."""

import contextlib
import sqlite3
from collections.abc import Callable
from pathlib import Path

import diskcache
import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

_MOST_BYTES = 500_000_000
_DISK_TROUBLE = (OSError, sqlite3.Error)  # a full or read-only disk only makes the start slower
Result = NDArray[np.float32]


def remembering(
    compute: Callable[[str], Result], model: Path, *settings: object
) -> Callable[[str], Result]:
    """Never for a caller's words: the texts are kept too."""
    stat = model.stat()
    maker = repr((str(model), stat.st_size, stat.st_mtime_ns, *settings))
    cache = None
    with contextlib.suppress(*_DISK_TROUBLE):
        cache = diskcache.Cache(user_cache_path("turnbridge"), size_limit=_MOST_BYTES)

    def remembered(text: str) -> Result:
        with contextlib.suppress(*_DISK_TROUBLE):
            if cache is not None and (kept := cache.get(maker + text)):
                return np.frombuffer(kept, np.float32)
        result = compute(text)
        with contextlib.suppress(*_DISK_TROUBLE):
            if cache is not None:
                cache[maker + text] = result.tobytes()
        return result

    return remembered
