import asyncio
import contextlib
import json
import logging
import socket
import ssl
import subprocess
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote

import pytest

from bridge.actions.definition import Result
from bridge.actions.runner import Actions
from bridge.errors import ActionError

VALUES = {"day": "2030-03-05", "time": "14:30", "price": "12.50 USD", "urgent": "no", "note": ""}
HOSTILE = "a/b?c=d#e@127.0.0.1:1\\ %2e{note}\r\nX-Evil: é"
DROP = b""


def reply(body, status=200, headers=""):
    head = f"HTTP/1.1 {status} Status\r\nContent-Length: {len(body)}\r\n{headers}\r\n"
    return (head + body).encode()


@contextlib.asynccontextmanager
async def serving(*script, tls=None):
    """Each request gets the next entry: bytes, or a function that writes them."""
    script, seen = list(script), []

    async def answer(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            line, *fields = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = dict(field.split(": ", 1) for field in fields)
            body = await reader.readexactly(int(headers.get("Content-Length", 0)))
            method, target, _ = line.split(" ")
            seen.append(SimpleNamespace(method=method, target=target, headers=headers, body=body))
            entry = script.pop(0)
            writer.write(entry if isinstance(entry, bytes) else await entry(writer))
            await writer.drain()

    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
        yield f"http{'s' if tls else ''}://127.0.0.1:{server.sockets[0].getsockname()[1]}", seen


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


async def test_a_post_has_json_types_a_key_and_no_proxy(tmp_path, asking, monkeypatch, closed_port):
    monkeypatch.setenv("http_proxy", closed_port)
    monkeypatch.setenv("no_proxy", "")
    async with Actions(tmp_path) as actions, serving(reply('{"reference": 123456}')) as (url, seen):
        request = asking(VALUES, url=url, headers={"Token": "s3cret"}, returns=("reference",))
        assert await actions.run(request) == Result("ok", {"reference": "123456"})
    typed = {"price": 12.5, "price_currency": "USD", "urgent": False, "note": None}
    assert (seen[0].method, json.loads(seen[0].body)) == ("POST", VALUES | typed)
    assert seen[0].headers["Idempotency-Key"] == request.key
    assert seen[0].headers["Token"] == "s3cret"


async def test_a_get_adds_to_the_query(actions, asking):
    async with serving(reply("{}")) as (url, seen):
        await actions.run(asking(VALUES, url=url + "/days/{day}?v=2", method="GET"))
    query = "v=2&time=14%3A30&price=12.50&urgent=false&price_currency=USD"
    assert (seen[0].target, seen[0].body) == (f"/days/2030-03-05?{query}", b"")


async def test_a_callers_words_stay_in_their_place(actions, asking):
    async with serving(reply("{}")) as (url, seen):
        words = {"note": HOSTILE, "problem": HOSTILE}
        await actions.run(asking(words, url=url + "/a/{note}/b", method="GET"))
        for note in ("..", ".", "../admin", "..;", "x\\..\\y", ""):
            with pytest.raises(ActionError, match="the path"):
                await actions.run(asking({"note": note}, url=url + "/a/{note}/b"))
    [only] = seen
    path, query = only.target.split("?")
    assert [unquote(part) for part in path.split("/")] == ["", "a", HOSTILE, "b"]
    assert parse_qsl(query) == [("problem", HOSTILE)]
    assert "X-Evil" not in only.headers


async def test_a_refusal_may_name_a_listed_outcome(actions, asking):
    refusal = reply('{"outcome": "taken", "error": "full", "free_time": "15:00"}', 409)
    async with serving(refusal) as (url, _):
        result = await actions.run(asking(url=url, returns=("reference", "free_time")))
    assert result == Result("taken", {"free_time": "15:00"})


async def test_failures_are_explained_without_words_or_secrets(actions, asking, caplog):
    caplog.set_level(logging.INFO)
    failures = {
        reply('{"outcome": "ok", "reference": "123456"}', 500): "status 500",
        reply('{"outcome": "s3cret"}', 404): "status 404",
        reply("", 307, "Location: /s3cret\r\n"): "status 307",
        reply("<html>s3cret</html>"): "not a JSON object",
        reply(""): "not a JSON object",
        reply("[" * 100_000): "not a JSON object",
        reply('{"ok": false}'): 'failure in "ok"',
        reply('{"success": "false"}'): 'failure in "success"',
        reply('{"error": "s3cret", "reference": "123456"}'): 'failure in "error"',
        reply('{"error": {}}'): 'failure in "error"',
        reply('{"errors": ["s3cret"]}'): 'failure in "errors"',
        reply('{"status": "Error"}'): 'failure in "status"',
        reply('{"outcome": "s3cret"}'): "unknown outcome: expected ok or taken",
        reply("{}"): "lacks reference",
        reply('{"reference": "s3cret"}'): "reference is not digits",
        reply("{}" + " " * 1_000_000): "larger than 1,000,000 bytes",
        reply('{"reference": "123456"}  ')[:-1]: "no whole reply",
        b"s3cret\r\n\r\n": "no whole reply",
        DROP: "no whole reply",
    }
    async with serving(*failures) as (url, seen):
        table = {"url": url + "/{note}", "headers": {"Token": "s3cret"}, "returns": ("reference",)}
        for cause in failures.values():
            with pytest.raises(ActionError, match=cause):
                await actions.run(asking({"note": "s3cret"}, **table))
    assert len(seen) == caplog.text.count("action act failed") == len(failures)
    assert "s3cret" not in caplog.text


async def test_the_limit_covers_a_server_that_drips(actions, asking):
    async def drip(writer):
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n{}")
        while True:
            writer.write(b" ")
            await writer.drain()
            await asyncio.sleep(0.01)

    async with serving(drip) as (url, _):
        with pytest.raises(ActionError, match=r"no reply within 0\.2 s"):
            await actions.run(asking(url=url, seconds=0.2))


async def test_a_dropped_request_that_changes_nothing_is_sent_once_more(actions, asking):
    async with serving(DROP, reply("{}"), DROP, DROP) as (url, seen):
        request = asking(url=url, changes=False)
        assert await actions.run(request) == Result()
        with pytest.raises(ActionError, match="no whole reply"):
            await actions.run(request)
    assert [each.headers["Idempotency-Key"] for each in seen] == [request.key] * 4


async def test_no_server(actions, asking, closed_port):
    with pytest.raises(ActionError, match=r"cannot connect to 127\.0\.0\.1"):
        await actions.run(asking(url=closed_port))


async def test_a_date_with_no_year_is_not_sent(actions, asking, closed_port):
    with pytest.raises(ActionError, match="the argument day is not a whole date"):
        await actions.run(asking({"day": "--03-05"}, url=closed_port))


@pytest.fixture
def certificate(tmp_path):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    return tmp_path / "certificate.pem"


async def test_a_certificate_must_be_trusted(actions, asking, certificate, monkeypatch, tmp_path):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, tmp_path / "key.pem")
    async with serving(reply("{}"), tls=tls) as (url, _):
        with pytest.raises(ActionError, match="certificate verify failed"):
            await actions.run(asking(url=url))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        async with Actions(tmp_path) as trusting:
            assert await trusting.run(asking(url=url)) == Result()


@pytest.mark.parametrize(("status", "logged"), [(200, "action act: ok"), (500, "status 500")])
async def test_an_action_outlives_its_call(tmp_path, asking, caplog, status, logged):
    caplog.set_level(logging.INFO)

    async def hang_up_then_answer(_):
        call.cancel()
        await asyncio.sleep(0.1)
        return reply("{}", status)

    async with serving(hang_up_then_answer) as (url, _), Actions(tmp_path) as actions:
        call = asyncio.create_task(actions.run(asking(url=url)))
        with pytest.raises(asyncio.CancelledError):
            await call
        assert caplog.messages == []
    [message] = caplog.messages
    assert logged in message
