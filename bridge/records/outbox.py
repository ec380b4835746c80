"""What is still to be sent to whom, and who may have an earlier revision already."""

import sqlite3
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bridge.records.database import Database
from bridge.records.record import DeliveryState, Destination


@dataclass(frozen=True, slots=True)
class Attempt:
    delivery: int
    memo: int
    revision: int
    destination: Destination
    urgent: bool
    told: int | None  # the first revision that may have arrived before this attempt
    failures: int


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def address(
        self,
        sql: sqlite3.Connection,
        memo: int,
        destinations: Iterable[Destination],
        urgent: bool,
        due: float,
    ) -> None:
        """Queues a new revision, in the transaction that stores it.

        Whoever may have an earlier one gets it too, even if it is no longer meant for them.
        """
        sql.execute(
            """UPDATE deliveries SET state = 'waiting', wanted = 0, failures = 0, urgent = ?,
            due = ? WHERE memo = ?""",
            (urgent, due, memo),
        )
        _want(sql, memo, destinations, urgent, due)
        _settle(sql, memo)

    def add(self, memo: int, destinations: Iterable[Destination], urgent: bool) -> None:
        with self._database.writing() as sql:
            _want(sql, memo, destinations, urgent, time.time())

    def resume(self) -> dict[str, int]:
        """Makes everything due, as a restart may be the cure. Gives each channel's backlog."""
        with self._database.writing() as sql:
            sql.execute("UPDATE deliveries SET due = 0 WHERE state = 'waiting'")
            query = "SELECT channel, count(*) FROM deliveries WHERE state = 'waiting' GROUP BY 1"
            return dict(sql.execute(query).fetchall())

    def stranded(self, channels: Collection[str]) -> list[int]:
        """The memos that reached nobody, and were stored before any of these channels was set."""
        with self._database.reading() as sql:
            rows = sql.execute(
                f"""SELECT id FROM memos WHERE settled IS NULL AND NOT withdrawn AND NOT EXISTS (
                    SELECT 1 FROM deliveries WHERE deliveries.memo = memos.id
                    AND (state = 'sent' OR channel IN ({",".join("?" * len(channels))})))""",
                tuple(channels),
            )
            return [row["id"] for row in rows]

    def queue(self, channel: str, urgent: bool, limit: int) -> list[tuple[int, float]]:
        """The first deliveries in line, and when each is due."""
        with self._database.reading() as sql:
            rows = sql.execute(
                """SELECT id, due FROM deliveries WHERE state = 'waiting' AND channel = ?
                AND urgent = ? ORDER BY due, id LIMIT ?""",
                (channel, urgent, limit),
            )
            return [(row["id"], row["due"]) for row in rows]

    def begin(self, delivery: int) -> Attempt | None:
        """From here on the memo counts as told, since a crash would leave that unknown."""
        with self._database.writing() as sql:
            row = sql.execute(
                """SELECT deliveries.*, revision FROM deliveries
                JOIN memos ON memos.id = deliveries.memo WHERE deliveries.id = ? AND due <= ?""",
                (delivery, time.time()),
            ).fetchone()
            if not row:
                return None
            told = row["told"] or row["revision"]
            sql.execute("UPDATE deliveries SET told = ? WHERE id = ?", (told, delivery))
        destination = Destination(row["channel"], row["recipient"])
        return Attempt(
            delivery=delivery,
            memo=row["memo"],
            revision=row["revision"],
            destination=destination,
            urgent=bool(row["urgent"]),
            told=row["told"],
            failures=row["failures"],
        )

    def sent(self, attempt: Attempt) -> None:
        with self._database.writing() as sql:
            _conclude(sql, attempt, DeliveryState.SENT, "", 0)
            _settle(sql, attempt.memo)

    def failed(self, attempt: Attempt, error: str, retry_in: float, *, in_doubt: bool) -> None:
        with self._database.writing() as sql:
            if not in_doubt:
                _untell(sql, attempt)
            _conclude(sql, attempt, DeliveryState.WAITING, error, retry_in)
            _settle(sql, attempt.memo)

    def refused(self, attempt: Attempt, error: str) -> None:
        """The channel's default address gets it instead."""
        with self._database.writing() as sql:
            _untell(sql, attempt)
            if _conclude(sql, attempt, DeliveryState.REFUSED, error, 0):
                default = Destination(attempt.destination.channel)
                _want(sql, attempt.memo, [default], attempt.urgent, time.time())
            _settle(sql, attempt.memo)


def _want(
    sql: sqlite3.Connection, memo: int, places: Iterable[Destination], urgent: bool, due: float
) -> None:
    sql.executemany(
        """INSERT INTO deliveries (memo, channel, recipient, urgent, due)
        SELECT id, ?, ?, ?, ? FROM memos WHERE id = ? AND NOT withdrawn
        ON CONFLICT (memo, channel, recipient) DO UPDATE SET wanted = 1""",
        [(*place, urgent, due, memo) for place in places],
    )


def _untell(sql: sqlite3.Connection, attempt: Attempt) -> None:
    sql.execute("UPDATE deliveries SET told = ? WHERE id = ?", (attempt.told, attempt.delivery))


def _conclude(
    sql: sqlite3.Connection, attempt: Attempt, state: DeliveryState, error: str, retry_in: float
) -> bool:
    """False if the memo was replaced or deleted meanwhile, so that the outcome is out of date."""
    changed = sql.execute(
        """UPDATE deliveries SET state = ?, error = ?, failures = failures + ?, due = ?
        WHERE id = ? AND (SELECT revision FROM memos WHERE memos.id = deliveries.memo) = ?""",
        (state, error, bool(error), time.time() + retry_in, attempt.delivery, attempt.revision),
    )
    return changed.rowcount > 0


def _settle(sql: sqlite3.Connection, memo: int) -> None:
    """Drops what nobody needs to hear of, and starts `keep_days` if nothing is left to send."""
    sql.execute("DELETE FROM deliveries WHERE memo = ? AND NOT wanted AND told IS NULL", (memo,))
    states = {row[0] for row in sql.execute("SELECT state FROM deliveries WHERE memo = ?", (memo,))}
    sql.execute(
        "UPDATE memos SET settled = CASE WHEN ? AND (? OR withdrawn) THEN ? END WHERE id = ?",
        (DeliveryState.WAITING not in states, DeliveryState.SENT in states, time.time(), memo),
    )
