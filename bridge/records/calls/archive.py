"""The records on the disk and their SQLite index: adding, finding, recovering and removing them."""

import json
import logging
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Self

from bridge.errors import StorageError
from bridge.records.calls import bundle, journal, shipping
from bridge.records.calls.files import Files, write_whole
from bridge.records.calls.settings import RecordSettings
from bridge.records.calls.steps import Json
from bridge.records.database import Database, Layout

log = logging.getLogger(__name__)

LAST = "last"
LIVE = "live"  # the outcome of a call that is still going on
MOST_SILENT_CALLS = 10_000
_PRUNED_AT_ONCE = 200  # a live call's journal is waiting behind it
_DAY_SECONDS = 86_400
_LAYOUT = Layout(
    "calls.sqlite3",
    1,
    """
CREATE TABLE calls (
    id TEXT PRIMARY KEY,
    call TEXT NOT NULL,
    began REAL NOT NULL,
    agent TEXT NOT NULL,
    outcome TEXT NOT NULL,
    silent INTEGER NOT NULL,  -- the caller never had a turn
    bytes INTEGER NOT NULL,
    handed_on INTEGER NOT NULL DEFAULT 0,  -- to the shipper
    summary TEXT NOT NULL  -- JSON
);
CREATE INDEX calls_by_call ON calls (call);
CREATE INDEX calls_by_time ON calls (began);
CREATE INDEX calls_by_worth ON calls (silent, began, bytes);
CREATE INDEX calls_to_hand_on ON calls (began) WHERE NOT handed_on
""",
)


class Archive:
    """For one thread at a time."""

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.folder = folder
        self._database = Database(folder, _LAYOUT, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def add(self, record: Json) -> None:
        """The journal goes last, so a crash in between only has this done again."""
        files, summary = Files(self.folder, record["id"]), bundle.summary(record)
        if not files.bundle.exists():
            write_whole(files.bundle, bundle.packed(record))
        began = datetime.fromisoformat(record["began"]).timestamp()
        row = (files.id, record["call"], began, record["agent"], record["outcome"])
        with self._database.writing() as sql:
            sql.execute(
                "INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, 0, ?)",
                (*row, not record["turns"], files.size, json.dumps(summary)),
            )
        files.journal.unlink(missing_ok=True)

    def recover(self) -> None:
        """Makes a record of each journal that no process is writing."""
        for files in Files.with_a_journal(self.folder):
            try:
                if journal.is_live(files.journal):
                    continue
                if record := self._read(files):
                    self.add(record)
                    log.info("recovered the record of call %s", record["call"])
                else:
                    files.remove()
            except (ValueError, LookupError, TypeError):
                log.warning("%s is damaged, and is removed", files.journal)
                files.remove()

    def summaries(self, limit: int | None = None) -> list[Json]:
        """The latest ones, oldest first, with those that have only a journal."""
        query = "SELECT summary FROM calls ORDER BY began DESC LIMIT ?"
        records = (self._read_if_whole(files) for files in Files.with_a_journal(self.folder))
        found = [bundle.summary(each) for each in records if each]
        found += map(json.loads, self._column(query, limit or -1))
        once = {each["id"]: each for each in found}.values()
        in_order = sorted(once, key=lambda each: datetime.fromisoformat(each["began"]))
        return in_order[-(limit or 0) :]

    def find(self, prefix: str) -> Files:
        """By the start of the record's id or of the call's."""
        if prefix == LAST:
            ids = {each["id"] for each in self.summaries(1)}
        else:
            query = """SELECT id FROM calls WHERE id >= ?1 AND id < ?2 OR call >= ?1 AND call < ?2
                LIMIT 2"""
            ids = set(self._column(query, prefix, prefix + "\U0010ffff"))
            for files in Files.with_a_journal(self.folder):
                call = (self._read_if_whole(files) or {}).get("call", "")
                ids |= (
                    {files.id} if files.id.startswith(prefix) or call.startswith(prefix) else set()
                )
        if not (ids and prefix):
            raise StorageError(f"there is no call {prefix!r} in {self._database.path}")
        if len(ids) > 1:
            raise StorageError(
                f"several calls begin with {prefix!r}: give more of an id in the list"
            )
        return Files(self.folder, ids.pop())

    def record(self, files: Files) -> Json:
        return self._read_if_whole(files) or bundle.read(files.bundle)

    def delete(self, files: Files) -> None:
        try:
            if files.journal.exists() and journal.is_live(files.journal):
                raise StorageError(
                    f"call {files.id} is still going on; delete it when it has ended"
                )
            self._remove([files.id])
            with self._database.reading() as sql:  # the write-ahead log still has the caller ID
                sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except OSError as error:
            raise StorageError(f"cannot delete {error.filename}: {error.strerror}") from None

    def not_handed_on(self) -> list[tuple[Files, Path | None, Json]]:
        """Each with its recording, if it has one, and its summary."""
        query = "SELECT summary FROM calls WHERE NOT handed_on ORDER BY began LIMIT 100"
        found = [(Files(self.folder, s["id"]), s) for s in map(json.loads, self._column(query))]
        return [(f, f.recording if f.recording.exists() else None, s) for f, s in found]

    def handed_on(self, record_id: str) -> None:
        with self._database.writing() as sql:
            sql.execute("UPDATE calls SET handed_on = 1 WHERE id = ?", (record_id,))

    def prune(self, settings: RecordSettings) -> bool:
        """Removes some that are too old or too many, silent calls first. False once none are."""
        spared, doomed = shipping.pending(self.folder), list[str]()
        oldest = time.time() - settings.keep_days * _DAY_SECONDS
        with self._database.reading() as sql:
            [[size, silent]] = sql.execute("SELECT total(bytes), total(silent) FROM calls")
            for is_silent in (1, 0):
                query = "SELECT id, began, bytes FROM calls WHERE silent = ? AND handed_on"
                for record_id, began, its_size in sql.execute(
                    f"{query} ORDER BY began", (is_silent,)
                ):
                    is_crowded = size > settings.max_megabytes * 1e6 or (
                        is_silent and silent > MOST_SILENT_CALLS
                    )
                    if len(doomed) == _PRUNED_AT_ONCE or not (began < oldest or is_crowded):
                        break
                    if record_id not in spared:
                        doomed.append(record_id)
                        size, silent = size - its_size, silent - is_silent
        if doomed:
            self._remove(doomed)
        return bool(doomed)

    def _remove(self, ids: list[str]) -> None:
        """The files go first, as a full disk refuses the rest until they have."""
        for each in ids:
            Files(self.folder, each).remove()
        shipping.forget(self.folder, *ids)
        with self._database.writing() as sql:
            sql.executemany("DELETE FROM calls WHERE id = ?", [(each,) for each in ids])

    def _read(self, files: Files) -> Json | None:
        if files.bundle.exists():
            return bundle.read(files.bundle)
        record = journal.read(files.journal)
        if record and journal.is_live(files.journal):
            record |= {"outcome": LIVE, "cause": "the call is still going on"}
        return record

    def _read_if_whole(self, files: Files) -> Json | None:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return self._read(files)
        return None

    def _column(self, query: str, *values: object) -> list[str]:
        with self._database.reading() as sql:
            return [row[0] for row in sql.execute(query, values)]
