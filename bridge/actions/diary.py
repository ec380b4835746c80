"""The SQLite file in which visits are kept."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from bridge.errors import StorageError

FILE_NAME = "visits.sqlite"
_VERSION = 1
_BUSY_SECONDS = 10
# `starts`, `ends` and `at` are Unix times. `day` and `time` are as the caller said them.
_SCHEMA = (
    """CREATE TABLE visits (
        agent TEXT NOT NULL, reference TEXT NOT NULL, day TEXT NOT NULL, time TEXT NOT NULL,
        starts REAL NOT NULL, ends REAL NOT NULL, phone TEXT NOT NULL, name TEXT NOT NULL,
        details TEXT NOT NULL, cancelled INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (agent, reference))""",
    "CREATE INDEX visits_by_end ON visits (agent, ends)",
    "CREATE TABLE replies (agent TEXT, key TEXT, reply TEXT NOT NULL, PRIMARY KEY (agent, key))",
    "CREATE TABLE misses (agent TEXT, reference TEXT, phone TEXT, at REAL NOT NULL)",
    f"PRAGMA user_version = {_VERSION}",
)


@contextlib.contextmanager
def transaction(data_folder: Path) -> Iterator[sqlite3.Connection]:
    """Holds the write lock from its start, so that what it has read stays true."""
    path = data_folder / FILE_NAME
    try:
        data_folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
        with contextlib.closing(connection) as diary:
            diary.row_factory = sqlite3.Row
            diary.execute("BEGIN IMMEDIATE")
            version = diary.execute("PRAGMA user_version").fetchone()[0]
            if version > _VERSION:
                raise StorageError(f"{path} was written by a newer Turnbridge; upgrade this one")
            for statement in () if version else _SCHEMA:
                diary.execute(statement)
            yield diary
            diary.execute("COMMIT")
    except OSError as error:
        raise StorageError(f"cannot open {path}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StorageError(f"cannot use {path}: {error}") from None


def listed(data_folder: Path, coming_at: float | None) -> list[sqlite3.Row]:
    """Those that stand and are not over at that time, or with no time all. Earliest first."""
    with contextlib.suppress(PermissionError):  # which the transaction then explains
        if not (data_folder / FILE_NAME).exists():
            return []  # a file made now could belong to another user than the server's
    with transaction(data_folder) as diary:
        return diary.execute(
            "SELECT agent, reference, day, time, phone, name, details, cancelled FROM visits"
            " WHERE :at IS NULL OR (ends > :at AND NOT cancelled) ORDER BY starts, rowid",
            {"at": coming_at},
        ).fetchall()
