"""Records on the disk: crashes, a full or slow disk, retention, and the command."""

import asyncio
import errno
import json
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
import soundfile
import taped
from taped import Taped
from typer.testing import CliRunner

from bridge.cli.calls import app
from bridge.errors import StorageError
from bridge.records.calls import archive, files, journal, scribe, shipping
from bridge.records.calls.archive import Archive
from bridge.records.calls.keeper import Keeper
from bridge.records.calls.masking.watch import Watch
from bridge.records.calls.settings import RecordSettings
from bridge.records.calls.shipping.backlog import Backlog

RENT = "When is the rent due?"


@pytest.fixture
def calls(tmp_path):
    (config := tmp_path / "config.toml").write_text('data_folder = "."')
    return lambda *words: CliRunner().invoke(app, [*map(str, words), "--config", str(config)])


async def test_a_killed_call_can_be_shown_and_is_shipped_once(tmp_path, calls, monkeypatch):
    command, pipe = [sys.executable, taped.__file__, tmp_path], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as writer:  # noqa: ASYNC220
        assert writer.stdout.readline() == b"written\n"
        assert "live: the call is still going on" in calls("show", "last").output
        assert "still going on" in str(calls("delete", "last").exception)
        writer.kill()
    [path] = tmp_path.glob("calls/live/*")
    path.write_text(path.read_text() + '{"at": 3')
    shown = calls("show", "c0ff").output
    assert all(each in shown for each in ("interrupted", RENT, "7777 7777", "Seven seven."))
    enqueued = []

    async def enqueue(_, record_id, bundle, recording, summary):
        enqueued.append((record_id, bundle.exists(), summary["outcome"]))

    monkeypatch.setattr(shipping.Shipper, "enqueue", enqueue)
    monkeypatch.setattr(Keeper, "_keep_tidy", lambda _: asyncio.sleep(0))
    for _ in range(2):
        async with Keeper(RecordSettings(keep_days=36500), tmp_path) as keeper:
            await keeper.tidy()
    assert enqueued == [(path.stem, True, "interrupted")]
    assert not path.exists()
    assert calls("show", path.stem[:6]).output == shown


def test_a_full_disk_costs_one_warning_and_no_reply(desk, tmp_path, monkeypatch, caplog):
    def on_a_full_disk(_):
        return open("/dev/full", "r+b")  # noqa: PTH123

    for module in (files, journal):
        monkeypatch.setattr(module, "open_private", on_a_full_disk)
    writer = scribe.Scribe(tmp_path)
    for _ in range(3):
        call = Taped(desk, tmp_path, RENT, scribe=writer)
        call.hang_up()
        assert call.replies == ["Rent is due on the first of the month."]
    assert len(caplog.records) == 1
    assert caplog.records[0].args[0].errno == errno.ENOSPC
    monkeypatch.undo()
    assert Taped(desk, tmp_path, RENT, scribe=writer).record()["outcome"] == "closed"


def test_a_hung_disk_holds_up_no_call(desk, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(scribe, "MOST_WAITING", 5)
    writer, disk = scribe.Scribe(tmp_path), threading.Event()
    writer.offer(disk.wait)
    call = Taped(desk, tmp_path, RENT, RENT, scribe=writer)
    assert len(call.replies) == 2
    assert [each.args for each in caplog.records] == [("the disk is too slow",)]
    disk.set()
    call.written()
    assert len(call.record()["turns"]) == 2


def test_retention_spares_what_is_still_to_be_sent(desk, tmp_path, monkeypatch):
    made = [Taped(desk, tmp_path, *turns) for turns in ([RENT], [RENT], [RENT], [], [])]
    unqueued, pending, sent, *silent = [call.record()["id"] for call in made]
    monkeypatch.setattr(shipping, "pending", lambda _: {pending})
    monkeypatch.setattr(archive, "MOST_SILENT_CALLS", 0)
    with Archive(tmp_path) as kept:
        for each in (pending, sent, *silent):
            kept.handed_on(each)
        assert kept.prune(RecordSettings(keep_days=36500))
        assert {each["id"] for each in kept.summaries()} == {unqueued, pending, sent}
        monkeypatch.setattr(time, "time", lambda: 4e9)
        assert kept.prune(RecordSettings())
        assert {each["id"] for each in kept.summaries()} == {unqueued, pending}
    assert len(list(tmp_path.glob("calls/*/*"))) == 2


def test_a_newer_index_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "calls.sqlite3")) as index:
        index.execute("PRAGMA user_version=2")
    with pytest.raises(StorageError, match="newer Turnbridge"):
        Archive(tmp_path)


def test_the_command_lists_exports_and_deletes(desk, tmp_path, calls):
    call = Taped(desk, tmp_path, RENT, audio=True)
    record = call.record()
    kept = [*tmp_path.glob("calls/**/*"), tmp_path / "calls", tmp_path / "calls.sqlite3"]
    assert {path.stat().st_mode & 0o077 for path in kept} == {0}
    gap = str(record["turns"][0]["gap_ms"])
    assert calls("list").output.split()[-4:] == ["1", gap, gap, "closed"]
    assert json.loads(calls("export", "last").output) == record
    calls("export", "last", "--wav", tmp_path / "both.wav", "--caller-wav", tmp_path / "one.wav")
    assert soundfile.read(tmp_path / "both.wav")[0].max(axis=0).tolist() == [0.5, 0.25]
    assert set(soundfile.read(tmp_path / "one.wav")[0]) == {0, 0.5}
    assert "there is no call 'zz'" in str(calls("show", "zz").exception)
    assert calls("delete", record["id"][:4]).exit_code == 0
    assert not list(tmp_path.glob("calls/*/*"))
    assert "There are none" in calls("list").output


def test_the_command_shows_where_a_replay_differs(desk, tmp_path, calls):
    Taped(desk, tmp_path).hang_up()
    assert "The same commands" in calls("replay", "last").output
    (tmp_path / "config.toml").write_text('data_folder = "."\nrecords.audio = true')
    result = calls("replay", "last")
    assert result.exit_code == 1
    assert "replayed:   -> Say job=1 text='This call is recorded.'" in result.output


def test_a_fault_in_masking_leaves_no_hole_in_the_journal(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(Watch, "_heard", lambda *_: 1 / 0)
    call = Taped(desk, tmp_path, RENT)
    assert len(call.record()["steps"]) == len(call.core.log)


def test_retention_leaves_nothing_in_the_shipping_queue(desk, tmp_path, monkeypatch):
    call = Taped(desk, tmp_path, RENT)
    call.hang_up()
    with closing(Backlog(tmp_path, create=True)) as backlog, Archive(tmp_path) as kept:
        backlog.add(call.files.id, ["s3"], call.files.bundle, None, "{}")
        backlog.sent(backlog.first("s3", after_upload=False), None)
        kept.handed_on(call.files.id)
        monkeypatch.setattr(time, "time", lambda: 4e9)
        assert kept.prune(RecordSettings())
    with closing(sqlite3.connect(tmp_path / "shipping.sqlite3")) as queue:
        assert not queue.execute("SELECT * FROM shipments").fetchall()


def test_delete_leaves_no_draft_and_no_caller_in_the_index(desk, tmp_path, calls):
    call = Taped(desk, tmp_path, RENT)  # its scribe keeps the index open, as a server does
    call.hang_up()
    call.files.bundle.with_suffix(".part").write_text("what a crash left")
    assert calls("delete", "last").exit_code == 0
    assert not list(tmp_path.glob("calls/*/*"))
    assert not any(b"Sam" in path.read_bytes() for path in tmp_path.glob("calls.sqlite3*"))
