"""The queue and each destination's requests, against small servers."""

import asyncio
import hashlib
import hmac
import json
import sqlite3
import subprocess
import sys
from base64 import b64encode
from contextlib import closing
from itertools import pairwise

import pytest
from google.protobuf.json_format import Parse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from bridge.errors import StorageError
from bridge.records.calls.shipping import forget, lane, pending
from bridge.records.calls.shipping import shipper as shipper_module
from tests.shipping.records import SPANS, drained, ship, shipper, until, write_record


def s3_at(url):
    return {"bucket": "calls", "endpoint_url": url, "access_key_id": "i", "secret_access_key": "k"}


def in_turn(*statuses):
    left = list(statuses)
    return lambda _: left.pop(0) if left else 200


def events(hook):
    return [json.loads(each.body) for each in hook.requests]


def test_with_nothing_set_it_writes_nothing_and_loads_no_boto3(data):
    program = """
import asyncio, pathlib, sys
from bridge.records.calls.shipping import forget
from tests.shipping.records import ship
data = pathlib.Path(sys.argv[1])
asyncio.run(ship(data, ("c1", data / "c1.json.gz", None, {})))
forget(data, "c1")
print([name for name in sys.modules if name.startswith("boto")])
"""
    assert subprocess.check_output([sys.executable, "-c", program, data], text=True) == "[]\n"
    assert not data.exists()


async def test_an_announcement_is_signed_and_made_once(data, hook):
    webhook = {"url": hook.url, "secret": "s3cret", "headers": {"X-Team": "desk"}}
    record = write_record(data, "c1")
    await ship(data, record, record, webhook=webhook)
    await ship(data, record, webhook=webhook)
    head = {"id": "record.c1", "kind": "call_record", "call": "c1"}
    assert events(hook) == [head | {"summary": {"agent": "desk"}, "s3": None}]
    [request] = hook.requests
    digest = hmac.new(b"s3cret", request.body, "sha256").hexdigest()
    assert request.headers["Turnbridge-Signature"] == f"sha256={digest}"
    assert (request.headers["Idempotency-Key"], request.headers["X-Team"]) == ("record.c1", "desk")


@pytest.mark.parametrize(("path", "posted_to"), [("", "/v1/traces"), ("/own?a=1", "/own?a=1")])
async def test_spans_reach_a_collector(data, collector, path, posted_to):
    otlp = {"url": collector.url + path, "headers": {"Authorization": "Bearer t"}}
    await ship(data, write_record(data, "c1"), otlp=otlp)
    [request] = collector.requests
    assert (request.path, request.headers["Authorization"]) == (posted_to, "Bearer t")
    assert request.headers["Content-Type"] == "application/json"
    assert json.loads(request.body) == SPANS
    [span] = Parse(request.body, ExportTraceServiceRequest()).resource_spans[0].scope_spans[0].spans
    assert (span.name, span.end_time_unix_nano - span.start_time_unix_nano) == ("turn", 10**9)


async def test_an_upload_is_plain_enough_for_any_store(data, fake_store):
    call, bundle, _, summary = write_record(data, "c1")
    await ship(data, (call, bundle, None, summary), s3=s3_at(fake_store.url))
    [request] = fake_store.requests
    assert (request.path, request.body) == ("/calls/c1.json.gz", bundle.read_bytes())
    assert request.headers["Content-MD5"] == b64encode(hashlib.md5(request.body).digest()).decode()
    assert not [name for name in request.headers if "checksum" in name.lower()]


async def test_a_refused_upload_backs_off_and_is_logged_once(data, fake_store, caplog):
    fake_store.answer = in_turn(403, 403, 403)
    await ship(data, write_record(data, "c1"), s3=s3_at(fake_store.url))
    [message] = caplog.messages
    assert "c1: records.s3: the store refused the upload (status 403); check" in message
    waits = [b.at - a.at for a, b in pairwise(fake_store.requests[:4])]
    assert all(wait >= least for wait, least in zip(waits, (0.02, 0.04, 0.08), strict=True))


async def test_a_record_that_always_fails_holds_up_no_other(data, hook, caplog):
    hook.answer = lambda request: 500 if b"c1" in request.body else 200
    async with shipper(data, webhook={"url": f"{hook.url}/?token=t0ken"}) as running:
        for call in ("c1", "c2", "c3"):
            await running.enqueue(*write_record(data, call))
        await until(lambda: pending(data) == {"c1"})
        forget(data, "c1")
        assert pending(data) == set()
    assert "the webhook answered 500" in caplog.text and "t0ken" not in caplog.text


async def test_a_hanging_store_holds_up_only_its_announcement(
    data, silent, hook, collector, monkeypatch
):
    monkeypatch.setattr(shipper_module, "STOPPING_SECONDS", 0.1)
    s3 = s3_at(f"http://127.0.0.1:{silent.getsockname()[1]}")
    tables = {"webhook": {"url": hook.url}, "otlp": {"url": collector.url}}
    async with shipper(data, s3=s3, **tables) as running:
        await running.enqueue(*write_record(data, "c1"))
        connection, _ = await asyncio.to_thread(silent.accept)
        await running.enqueue(*write_record(data, "c2"))
        await until(lambda: len(collector.requests) == 2)
    connection.close()
    assert (pending(data), hook.requests) == ({"c1", "c2"}, [])


async def test_missing_files(data, fake_store, hook, collector, caplog):
    records = [write_record(data, call) for call in ("c1", "c2")]
    (data / "c1.json.gz").unlink()
    (data / "c2.wav").unlink()
    await ship(data, *records, s3=s3_at(fake_store.url), webhook={"url": hook.url})
    keys = {"bucket": "calls", "key": "c2.json.gz", "recording_key": None}
    assert [event["s3"] for event in events(hook)] == [keys]
    first, second = caplog.messages
    assert "given up" in first and "c1.json.gz is missing; remove records only with" in first
    assert "without its recording" in second and "c2.wav is missing" in second


async def test_spans_are_given_up_only_if_they_are_at_fault(data, collector, caplog):
    records = [write_record(data, call) for call in ("c1", "c2", "c3")]
    (data / "c1.json.gz").write_bytes((data / "c1.json.gz").read_bytes()[:-20])
    collector.answer = in_turn(400, 401, 503)
    await ship(data, *records, otlp={"url": collector.url})
    assert len(collector.requests) == 4
    given_up = [each for each in caplog.messages if "given up" in each]
    assert len(given_up) == 2
    assert "c1.json.gz is damaged" in given_up[0] and "answered 400" in given_up[1]


async def test_a_restart_tries_at_once_even_in_a_moved_folder(data, collector, monkeypatch, caplog):
    for name in ("FIRST_RETRY_SECONDS", "LONGEST_RETRY_SECONDS"):
        monkeypatch.setattr(lane, name, 900)
    collector.answer = in_turn(503)
    async with shipper(data, otlp={"url": collector.url}) as running:
        await running.enqueue(*write_record(data, "c1"))
        await until(lambda: caplog.messages)
    moved = data.rename(data.with_name("moved"))
    async with shipper(moved):
        assert "1 call records wait for [records.otlp], which is not set" in caplog.text
    await ship(moved, otlp={"url": collector.url})
    assert [json.loads(each.body) for each in collector.requests] == [SPANS, SPANS]


async def test_a_queue_that_cannot_be_written(data, hook):
    record = write_record(data, "c1")
    async with shipper(data, webhook={"url": hook.url}) as running:
        with closing(sqlite3.connect(data / "shipping.sqlite3")) as sql:
            sql.execute(
                "CREATE TRIGGER t BEFORE INSERT ON shipments BEGIN SELECT RAISE(FAIL, 'full'); END"
            )
            with pytest.raises(StorageError, match=r"cannot write .*shipping\.sqlite3: full"):
                await running.enqueue(*record)
            sql.execute("DROP TRIGGER t")
        await running.enqueue(*record)
        await drained(data)
    assert len(hook.requests) == 1
    with pytest.raises(StorageError, match="the shipping queue is closed"):
        await running.enqueue(*record)


async def test_without_keys_no_metadata_service_is_asked(data, fake_store, monkeypatch, caplog):
    monkeypatch.setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", fake_store.url)
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", fake_store.url)
    monkeypatch.setenv("AWS_DEFAULTS_MODE", "auto")
    monkeypatch.delenv("AWS_EC2_METADATA_DISABLED")
    async with shipper(data, s3={"bucket": "calls", "endpoint_url": fake_store.url}) as running:
        await running.enqueue(*write_record(data, "c1"))
        await until(lambda: caplog.messages)
    assert "there are no credentials; set records.s3.access_key_id" in caplog.text
    assert fake_store.requests == []
