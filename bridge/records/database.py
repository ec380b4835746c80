"""A SQLite file in the data folder, by default the memos': its schema, privacy and failures."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from bridge.errors import StorageError

FILE_NAME = "messages.sqlite3"
_SCHEMA = """
CREATE TABLE memos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    call TEXT NOT NULL,
    number INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    at REAL NOT NULL,
    origin TEXT NOT NULL,  -- JSON
    memo TEXT NOT NULL,  -- JSON
    withdrawn INTEGER NOT NULL,
    settled REAL,  -- since when nothing is left to send
    UNIQUE (call, number)
);
CREATE INDEX memos_by_settled ON memos (settled);
CREATE TABLE audio (
    memo INTEGER PRIMARY KEY REFERENCES memos ON DELETE CASCADE,
    wav BLOB NOT NULL
);
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memo INTEGER NOT NULL REFERENCES memos ON DELETE CASCADE,
    channel TEXT NOT NULL,
    recipient TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    urgent INTEGER NOT NULL,
    due REAL NOT NULL,
    wanted INTEGER NOT NULL DEFAULT 1,  -- 0 once it is withdrawn, or is meant for someone else
    told INTEGER,  -- the first revision that may have arrived
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '',
    UNIQUE (memo, channel, recipient)
);
CREATE INDEX queue ON deliveries (channel, urgent, due) WHERE state = 'waiting'
"""


class Layout(NamedTuple):
    file_name: str
    version: int
    schema: str  # statements, with a semicolon between them and nowhere else


_MEMOS = Layout(FILE_NAME, 1, _SCHEMA)


class Database:
    """For one thread at a time."""

    def __init__(self, folder: Path, layout: Layout = _MEMOS, *, create: bool) -> None:
        self.path = folder / layout.file_name
        self._layout = layout
        with self._explained("write" if create else "read"):
            if create:
                self._make_private_file()
            # An admin who only looks must not leave a file that the service cannot open.
            place = self.path if self.path.exists() else ":memory:"
            self._connection = sqlite3.connect(place, isolation_level=None)
            try:
                self._prepare(create)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained("read"):
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._explained("write"), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def _make_private_file(self) -> None:
        """SQLite gives its journal the same mode."""
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)
        self.path.chmod(0o600)

    def _prepare(self, prove_writable: bool) -> None:
        self._connection.row_factory = sqlite3.Row
        if (version := self._version()) > self._layout.version:
            raise StorageError(
                f"{self.path} is from a newer Turnbridge (format {version}, and this one knows "
                f"{self._layout.version}); update Turnbridge or change data_folder"
            )
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            self._connection.execute(f"PRAGMA {pragma}")
        if prove_writable or not version:
            with self.writing() as sql:
                if not self._version():
                    # executescript would commit first.
                    for statement in self._layout.schema.split(";"):
                        sql.execute(statement)
                sql.execute(f"PRAGMA user_version={self._layout.version}")

    def _version(self) -> int:
        return int(self._connection.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StorageError(
                f"cannot {verb} {self.path}: {cause}; mend that or change data_folder"
            ) from None
