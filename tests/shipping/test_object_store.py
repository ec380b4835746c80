"""Shipping to a real SeaweedFS."""

import json
import signal
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from bridge.records.calls.shipping import pending
from tests.lab.object_store import KEY_ID, SECRET_KEY, ObjectStore
from tests.lab.processes import LoggedProcess, wait_until
from tests.shipping.records import ship, shipper, until, write_record


@pytest.fixture(scope="module")
def store(tmp_path_factory, no_way_to_aws):
    store = ObjectStore(tmp_path_factory.mktemp("store"))
    try:
        store.create_bucket()
        yield store
    finally:
        store.kill()


def files(folder, prefix):
    found = [*folder.glob("*.gz"), *folder.glob("*.wav")]
    return {prefix + each.name: each.read_bytes() for each in found}


# First, so that the store's stall after its first start is not waited out as well.
def test_nothing_is_lost_across_an_outage_and_kill_9(store, data, hook, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    tables = {"s3": store.settings | {"prefix": "outage"}, "webhook": {"url": hook.url}}
    command = [sys.executable, "-m", "tests.shipping.shipping_process", data, json.dumps(tables)]
    before, during, later = ([f"{when}{n}" for n in range(5)] for when in "abc")

    def announced():
        return {json.loads(each.body)["call"] for each in hook.requests}

    with ExitStack() as cleanup:

        def start(calls):
            process = LoggedProcess([*command, *calls], tmp_path)
            cleanup.callback(process.kill)
            process.wait_for("queued")
            return process

        process = start(before)
        wait_until(lambda: store.objects("outage/"), lambda: process.log)
        process.kill()  # partway through its backlog

        store.process.send_signal(signal.SIGSTOP)  # it takes connections, and answers none
        process = start(during)
        process.kill()
        store.kill()

        process = start(later)
        process.wait_for("the store gave no answer")
        assert pending(data) >= {*during, *later}
        assert announced() <= set(before)

        store.start()
        wait_until(lambda: not pending(data), lambda: process.log + store.log)

    assert len(files(data, "")) == 30
    assert store.objects("outage/") == files(data, "outage/")
    assert announced() == {*before, *during, *later}


async def test_the_webhook_hears_of_objects_that_are_there(store, data, hook):
    seen = []
    hook.answer = lambda _: seen.append(store.objects("a/b/")) or 200
    s3 = store.settings | {"prefix": "a/b"}
    await ship(data, write_record(data, "c1"), s3=s3, webhook={"url": hook.url})
    assert seen == [files(data, "a/b/")]
    keys = {"bucket": "calls", "key": "a/b/c1.json.gz", "recording_key": "a/b/c1.wav"}
    assert json.loads(hook.requests[0].body)["s3"] == keys


async def test_keys_from_the_environment(store, data, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY_ID)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET_KEY)
    s3 = {"bucket": "calls", "endpoint_url": store.url, "prefix": "environment/"}
    await ship(data, write_record(data, "c1"), s3=s3)
    assert store.objects("environment/") == files(data, "environment/")


async def test_a_wrong_key_is_explained_and_nothing_is_lost(store, data, caplog):
    s3 = store.settings | {"prefix": "mended"}
    async with shipper(data, s3=s3 | {"secret_access_key": "hunter2"}) as running:
        await running.enqueue(*write_record(data, "c1"))
        await until(lambda: caplog.messages)
    assert "(SignatureDoesNotMatch); check records.s3.access_key_id" in caplog.text
    assert "hunter2" not in caplog.text and KEY_ID not in caplog.text
    assert store.objects("mended/") == {}
    await ship(data, s3=s3)
    assert store.objects("mended/") == files(data, "mended/")
