import asyncio
import resource
import sqlite3
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from bridge.errors import StorageError
from bridge.records.database import FILE_NAME
from bridge.records.memo import MemoKind
from bridge.records.post import Post
from tests.lab.mailbox import audio_of
from tests.records.samples import AUDIO, MEMO, ORIGIN, deliveries, settled, stored, until


def tamper(config, statement):
    with closing(sqlite3.connect(config.data_folder / FILE_NAME, isolation_level=None)) as sql:
        return sql.execute(statement).fetchall()


@contextmanager
def disk_full_at(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


async def test_a_memo_comes_back_as_it_was_kept_from_private_files(configure):
    config = configure()
    memo = replace(MEMO, to="Bo'); DROP TABLE memos;--", emails=("a@b.c",), unconfirmed=("name",))
    async with Post(config) as post:
        await post.keep(memo, ORIGIN, AUDIO, 8000)
        assert [(each.memo, each.origin) for each in stored(config)] == [(memo, ORIGIN)]
        assert [each.stat().st_mode & 0o777 for each in config.data_folder.iterdir()] == [0o600] * 3
    assert tamper(config, "PRAGMA user_version") == [(1,)]


async def test_cancelled_writes_are_all_applied_in_order(configure):
    async with Post(configure()) as post:
        for turn in range(10):
            memo = replace(MEMO, words=str(turn))
            task = post.keep(memo, ORIGIN, AUDIO, 8000)
            if turn % 2:
                await asyncio.sleep(0)
            task.cancel()
    assert [(each.memo.words, each.revision) for each in stored(configure())] == [("9", 10)]


WRITER = """
import asyncio, itertools, sys
from dataclasses import replace
from bridge.config import Config
from bridge.records.post import Post
from tests.records.samples import AUDIO, MEMO, ORIGIN

async def write():
    mail = {"sendmail": "/bin/false", "sender": "a@example.com", "to": "b@example.com"}
    async with Post(Config(data_folder=sys.argv[1], mail=mail)) as post:
        for number in itertools.count(1):
            await post.keep(replace(MEMO, number=number), ORIGIN, AUDIO, 8000)
            print(number, flush=True)

asyncio.run(write())
"""


async def test_what_a_killed_writer_had_confirmed_is_delivered(configure, mailbox, pytestconfig):
    config = configure(mail=mailbox.settings)
    writer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", WRITER, config.data_folder),
        stdout=asyncio.subprocess.PIPE,
        cwd=pytestconfig.rootpath,
    )
    await writer.stdout.readuntil(b"5\n")
    writer.kill()
    confirmed = 5 + len((await writer.communicate())[0].split())
    async with Post(config):
        await settled(config)
    assert len(mailbox.mails) == len(stored(config)) in (confirmed, confirmed + 1)
    assert {len(audio_of(each)) for each in mailbox.mails} == {44 + 2 * len(AUDIO)}


async def test_a_full_disk_is_an_error_but_an_urgent_alert_still_goes_out(configure, mailbox):
    config, long_audio = configure(mail=mailbox.settings), np.tile(AUDIO, 20)
    async with Post(config) as post:
        with disk_full_at(200_000):
            for kind in (MemoKind.MESSAGE, MemoKind.URGENT):
                with pytest.raises(StorageError, match=r"cannot write .*change data_folder"):
                    await post.keep(replace(MEMO, kind=kind), ORIGIN, long_audio, 8000)
            await mailbox.wait_for(1)
        await post.keep(MEMO, ORIGIN, AUDIO, 8000)
        mails = await mailbox.wait_for(2)
    assert [each["Subject"].split()[0] for each in mails] == ["URGENT", "Message"]
    assert [each.memo for each in stored(config)] == [MEMO]


async def refusal_to_open(config):
    with pytest.raises(StorageError) as error:
        async with Post(config):
            pass
    return str(error.value)


async def test_a_store_that_cannot_be_used_is_refused_at_start(configure):
    config = configure()
    config.data_folder.touch()
    assert "File exists; mend that or change data_folder" in await refusal_to_open(config)
    config.data_folder.unlink()
    async with Post(config):
        pass
    tamper(config, "PRAGMA user_version=2")
    assert "from a newer Turnbridge (format 2" in await refusal_to_open(config)
    tamper(config, "PRAGMA user_version=1")
    with (config.data_folder / FILE_NAME).open("r+b") as file:
        file.seek(18)  # the header's write version: unlike a file's mode, it binds root too
        file.write(b"\3")
    assert "readonly database" in await refusal_to_open(config)
    (config.data_folder / FILE_NAME).write_text("not SQLite " * 100)
    assert "not a database" in await refusal_to_open(config)


async def test_only_delivered_memos_expire(configure, mailbox, monkeypatch):
    mailbox.refusals["busy@example.com"] = "450 Later"
    config = configure(mail=mailbox.settings)
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, AUDIO, 8000)
        await settled(config)
        await post.keep(replace(MEMO, number=2, emails=("busy@example.com",)), ORIGIN, None, 8000)
    async with Post(configure()) as post:
        await post.keep(replace(MEMO, number=3), ORIGIN, None, 8000)
    assert len(stored(config)) == 3
    later = time.time() + 91 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    async with Post(configure()):
        await until(lambda: len(stored(config)) < 3)
    assert [each.memo.number for each in stored(config)] == [2, 3]
    assert tamper(config, "SELECT count(*) FROM audio") == [(0,)]


async def test_a_damaged_memo_does_not_hold_up_the_next(configure, mailbox, caplog):
    async with Post(configure(hold=600, mail=mailbox.settings)) as post:
        for number in (1, 2):
            await post.keep(replace(MEMO, number=number), ORIGIN, None, 8000)
    tamper(configure(), "UPDATE memos SET memo = '{' WHERE id = 1")
    async with Post(configure(mail=mailbox.settings)):
        assert len(await mailbox.wait_for(1)) == 1
    assert "turnbridge messages delete 1" in caplog.text


async def test_what_was_stored_before_delivery_was_set_up_is_sent(configure, mailbox):
    async with Post(configure()) as post:
        await post.keep(MEMO, ORIGIN, None, 8000)
    for _ in range(2):
        async with Post(configure(mail=mailbox.settings)):
            await settled(configure())
    assert ([each.state for each in deliveries(configure())], len(mailbox.mails)) == (["sent"], 1)
