"""Keeping, reading and removing memos."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from bridge.errors import StorageError
from bridge.records.database import Database
from bridge.records.memo import Memo, MemoKind, MemoState
from bridge.records.outbox import Outbox
from bridge.records.record import Delivery, DeliveryState, Destination, Origin, Record

_PRUNED_AT_ONCE = 50  # a caller's write may be waiting behind it


class Store:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self._database = Database(folder, create=create)
        self.path = self._database.path
        self.outbox = Outbox(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def keep(
        self, record: Record, wav: bytes | None, destinations: Iterable[Destination], hold: float
    ) -> None:
        """Replaces that call's memo of the same number. Only a change is sent again."""
        key = (record.origin.call, record.memo.number)
        with self._database.writing() as sql:
            changed = sql.execute(
                """INSERT INTO memos (call, number, uid, revision, at, origin, memo, withdrawn)
                VALUES (?, ?, ?, 1, ?, ?, ?, ?)
                ON CONFLICT (call, number) DO UPDATE SET revision = revision + 1,
                    origin = excluded.origin, memo = excluded.memo, withdrawn = excluded.withdrawn
                WHERE memo != excluded.memo""",
                (
                    *key,
                    record.uid,
                    record.at.timestamp(),
                    json.dumps(asdict(record.origin)),
                    json.dumps(asdict(record.memo)),
                    record.memo.state is MemoState.WITHDRAWN,
                ),
            ).rowcount
            [[memo_id]] = sql.execute("SELECT id FROM memos WHERE call = ? AND number = ?", key)
            sql.execute("DELETE FROM audio WHERE memo = ?", (memo_id,))
            if wav:
                sql.execute("INSERT INTO audio VALUES (?, ?)", (memo_id, wav))
            if changed:
                self.outbox.address(sql, memo_id, destinations, record.urgent, time.time() + hold)

    def records(self, limit: int | None = None, *, undelivered: bool = False) -> Iterator[Record]:
        """The latest ones, oldest first."""
        where = "WHERE settled IS NULL" if undelivered else ""
        latest = f"SELECT id FROM memos {where} ORDER BY id DESC LIMIT ?"
        return self._select(f"id IN ({latest})", limit or -1)

    def record(self, memo_id: int) -> Record | None:
        return next(self._select("id = ?", memo_id), None)

    def count(self, *, undelivered: bool = False) -> int:
        where = "WHERE settled IS NULL" if undelivered else ""
        with self._database.reading() as sql:
            return int(sql.execute(f"SELECT count(*) FROM memos {where}").fetchone()[0])

    def wav(self, memo_id: int) -> bytes | None:
        with self._database.reading() as sql:
            row = sql.execute("SELECT wav FROM audio WHERE memo = ?", (memo_id,)).fetchone()
        return row["wav"] if row else None

    def delete(self, memo_id: int) -> bool:
        with self._database.writing() as sql:
            return sql.execute("DELETE FROM memos WHERE id = ?", (memo_id,)).rowcount > 0

    def prune(self, settled_before: float) -> bool:
        """Removes some that were delivered by then. False once there are none."""
        with self._database.writing() as sql:
            old = "SELECT id FROM memos WHERE settled < ? LIMIT ?"
            query = f"DELETE FROM memos WHERE id IN ({old})"
            return sql.execute(query, (settled_before, _PRUNED_AT_ONCE)).rowcount > 0

    def _select(self, condition: str, value: int) -> Iterator[Record]:
        with self._database.reading() as sql:
            for row in sql.execute(f"SELECT * FROM memos WHERE {condition} ORDER BY id", (value,)):
                try:
                    memo, origin = _memo(row["memo"]), Origin(**json.loads(row["origin"]))
                except (ValueError, TypeError, KeyError):
                    cure = f"remove it with: turnbridge messages delete {row['id']}"
                    raise StorageError(f"a message in {self.path} is damaged; {cure}") from None
                yield Record(
                    memo=memo,
                    origin=origin,
                    id=row["id"],
                    uid=row["uid"],
                    revision=row["revision"],
                    at=datetime.fromtimestamp(row["at"], UTC),
                    deliveries=_deliveries(sql, row["id"]),
                )


def _memo(text: str) -> Memo:
    fields = json.loads(text)
    types = {"kind": MemoKind, "state": MemoState, "emails": tuple, "unconfirmed": tuple}
    return Memo(**fields | {name: make(fields[name]) for name, make in types.items()})


def _deliveries(sql: sqlite3.Connection, memo_id: int) -> tuple[Delivery, ...]:
    rows = sql.execute(
        """SELECT channel, recipient, state, failures, error FROM deliveries
        WHERE memo = ? ORDER BY id""",
        (memo_id,),
    )
    return tuple(Delivery(**{**row, "state": DeliveryState(row["state"])}) for row in rows)
