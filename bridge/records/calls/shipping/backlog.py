"""Which call's record is still to go where, in a file that outlives the process."""

import json
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bridge.records.database import Database, Layout

S3, WEBHOOK, OTLP = "s3", "webhook", "otlp"
_SCHEMA = """
CREATE TABLE shipments (
    call TEXT NOT NULL,
    destination TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',  -- or 'sent' or 'dropped', kept so as to send only once
    bundle TEXT NOT NULL,
    recording TEXT,
    summary TEXT NOT NULL,  -- JSON
    receipt TEXT NOT NULL DEFAULT 'null',  -- JSON: where the destination has put it
    due REAL NOT NULL DEFAULT 0,
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (call, destination)
);
CREATE INDEX queue ON shipments (destination, due) WHERE state = 'waiting'
"""
LAYOUT = Layout("shipping.sqlite3", 1, _SCHEMA)

Receipt = dict[str, str | None] | None


@dataclass(frozen=True, slots=True)
class Shipment:
    call: str
    destination: str
    bundle: Path
    recording: Path | None
    summary: dict[str, Any]
    uploaded: Receipt  # from S3
    due: float
    failures: int
    error: str  # the last attempt's


class Backlog:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self._folder = folder.absolute()
        self._database = Database(folder, LAYOUT, create=create)

    def close(self) -> None:
        self._database.close()

    def add(
        self,
        call: str,
        destinations: Iterable[str],
        bundle: Path,
        recording: Path | None,
        summary: str,
    ) -> None:
        files = (self._portable(bundle), recording and self._portable(recording))
        with self._database.writing() as sql:
            sql.executemany(
                """INSERT INTO shipments (call, destination, bundle, recording, summary)
                VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
                [
                    (call, each, *files, summary if each == WEBHOOK else "{}")
                    for each in destinations
                ],
            )

    def resume(self) -> dict[str, int]:
        """Makes everything due, as a restart may be the cure. Gives each destination's count."""
        with self._database.writing() as sql:
            waiting = "WHERE state = 'waiting'"
            sql.execute(f"UPDATE shipments SET due = 0, failures = 0, error = '' {waiting}")
            query = f"SELECT destination, count(*) FROM shipments {waiting} GROUP BY 1"
            return dict(sql.execute(query).fetchall())

    def first(self, destination: str, *, after_upload: bool) -> Shipment | None:
        """Those not yet tried go first, so that one that always fails holds up no other."""
        with self._database.reading() as sql:
            row = sql.execute(
                """SELECT own.*, upload.receipt AS uploaded FROM shipments AS own
                LEFT JOIN shipments AS upload ON upload.call = own.call AND upload.destination = ?
                WHERE own.state = 'waiting' AND own.destination = ?
                AND NOT (? AND upload.state IS 'waiting') ORDER BY own.due, own.rowid LIMIT 1""",
                (S3, destination, after_upload),
            ).fetchone()
        if not row:
            return None
        return Shipment(
            call=row["call"],
            destination=destination,
            bundle=self._folder / row["bundle"],
            recording=row["recording"] and self._folder / row["recording"],
            summary=json.loads(row["summary"]),
            uploaded=json.loads(row["uploaded"] or "null"),
            due=row["due"],
            failures=row["failures"],
            error=row["error"],
        )

    def sent(self, shipment: Shipment, receipt: Receipt) -> None:
        self._conclude(shipment.call, [shipment.destination], "sent", receipt)

    def drop(self, shipment: Shipment) -> None:
        """An upload takes its announcement with it."""
        places = [S3, WEBHOOK] if shipment.destination == S3 else [shipment.destination]
        self._conclude(shipment.call, places, "dropped", None)

    def failed(self, shipment: Shipment, error: str, retry_in: float) -> None:
        with self._database.writing() as sql:
            sql.execute(
                """UPDATE shipments SET failures = failures + 1, error = ?, due = ?
                WHERE call = ? AND destination = ?""",
                (error, time.time() + retry_in, shipment.call, shipment.destination),
            )

    def pending(self) -> set[str]:
        with self._database.reading() as sql:
            rows = sql.execute("SELECT call FROM shipments WHERE state = 'waiting'")
            return {row["call"] for row in rows}

    def forget(self, *calls: str) -> None:
        with self._database.writing() as sql:
            sql.executemany("DELETE FROM shipments WHERE call = ?", [(each,) for each in calls])

    def _conclude(self, call: str, destinations: list[str], state: str, receipt: Receipt) -> None:
        with self._database.writing() as sql:
            sql.executemany(
                """UPDATE shipments SET state = ?, receipt = ?, summary = '{}', error = ''
                WHERE call = ? AND destination = ?""",
                [(state, json.dumps(receipt), call, each) for each in destinations],
            )

    def _portable(self, file: Path) -> str:
        """Relative where it can be, so that the data folder may be moved."""
        file = file.absolute()
        return str(file.relative_to(self._folder) if file.is_relative_to(self._folder) else file)


def pending(data_folder: Path) -> set[str]:
    """The calls whose files are still needed. It blocks, and may raise StorageError."""
    with closing(Backlog(data_folder)) as backlog:
        return backlog.pending()


def forget(data_folder: Path, *call_ids: str) -> None:
    """For records that are removed. It blocks, and may raise StorageError."""
    with closing(Backlog(data_folder)) as backlog:
        backlog.forget(*call_ids)
