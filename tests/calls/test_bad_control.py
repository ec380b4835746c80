"""Bad input on the WebSocket and ESL ports ends only its own call, with one line in the log."""

import asyncio
import json

import pytest
from peers import PASSWORD, agi_session, assert_one_complaint, connected, until
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from bridge.pbx.asterisk import websocket
from bridge.pbx.freeswitch import esl, messages

pytestmark = pytest.mark.asyncio(loop_scope="session")

START = "MEDIA_START connection_id:turnbridge format:slin optimal_frame_size:320 ptime:20"
REPLY = b"Content-Type: command/reply\nReply-Text: %2BOK%0A\n"
CHANNEL = REPLY + b"Unique-ID: 1\nSocket-Mode: async\n\n"


@pytest.fixture(autouse=True)
def _short_limits(monkeypatch):
    monkeypatch.setattr(websocket, "START_SECONDS", 0.5)
    monkeypatch.setattr(messages, "SPLIT_MESSAGE_SECONDS", 0.2)
    monkeypatch.setattr(esl, "REPLY_SECONDS", 0.5)


def asterisk(server, path="", password=PASSWORD, **options):
    address = server.asterisk.websocket.address
    return connect(f"ws://asterisk:{password}@{address}/{path}", proxy=None, **options)


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ([], "stalled before sending MEDIA_START"),
        ([bytes(320)], "wrong first message"),
        (["DTMF_END digit:1"], "wrong first message"),
        (['{"event": '], "not valid JSON"),
        ([START.replace("slin", "g729")], "c(slin)"),
        ([START, START], "second MEDIA_START"),
        ([START, bytes(321)], "odd-length"),
        ([START, bytes(70_000)], "message too big"),
        ([START, *[bytes(32_000)] * 20], "ahead of real time"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
async def test_a_bad_websocket_is_ended(server, caplog, sent, cause):
    async with asterisk(server, max_queue=None) as connection:
        for message in sent:
            await connection.send(message)
        await assert_one_complaint(caplog, cause)


async def test_split_empty_and_unknown_messages_cost_no_call(server, caplog):
    async with asterisk(server, "formal", max_queue=None) as connection:
        await connection.send([START[:5], START[5:]])
        for message in (b"", "", "MEDIA_XOFF", "DTMF_END digit:\n", [bytes(1), bytes(319)]):
            await connection.send(message)
        assert {len(await connection.recv()) for _ in range(20)} == {320}
    await until(lambda: "ended, closed" in caplog.text)
    assert "answered by formal" in caplog.text


async def test_the_hang_up_waits_for_asterisks_queue_to_drain(server):
    async with asterisk(server, "impatient", max_queue=None) as connection:
        await connection.send(json.dumps({"event": "MEDIA_START", "format": "slin"}))
        await connection.send("{nonsense")
        commands = []
        async for message in connection:
            if isinstance(message, str):
                commands.append(json.loads(message)["command"])
                await connection.send('{"event": "QUEUE_DRAINED"}' if len(commands) == 1 else "")
                if commands[-1] == "HANGUP":
                    break
    assert commands == ["REPORT_QUEUE_DRAINED", "HANGUP"]


async def test_asterisks_backlog_is_flushed_only_when_it_holds_nothing_but_silence(server):
    async with asterisk(server, max_queue=None) as connection:
        await connection.send(START)
        frames = []
        while (message := await connection.recv()) != "FLUSH_MEDIA":
            frames.append(message)
            if len(frames) > 50 and not any(b"".join(frames[-30:])):
                await connection.send("DTMF_END digit:5")
        assert not any(b"".join(frames[-25:]))
        assert any(await connection.recv())


async def test_a_wrong_password(server, caplog):
    with pytest.raises(InvalidStatus, match="401"):
        await asterisk(server, password="guess")
    await assert_one_complaint(caplog, "username or password differs")


async def test_a_web_page_cannot_place_calls(server):
    with pytest.raises(InvalidStatus, match="403"):
        await asterisk(server, origin="http://page.example")


async def test_a_handshake_that_hangs_holds_up_no_other(server):
    async with connected(server.asterisk.websocket, b"GET / HT"), asterisk(server) as connection:
        await connection.send(START)
        assert len(await connection.recv()) == 320


async def test_plain_websockets_are_dialled_one_at_a_time_as_asterisk_shares_their_query(server):
    script = "desk?audio=websocket&control=plain"
    async with agi_session(server, script) as first, agi_session(server, script) as second:
        peers = {asyncio.create_task(each.carry_on()): each for each in (first, second)}
        while peers:
            (dial,), _ = await asyncio.wait(peers, return_when="FIRST_COMPLETED")
            agi = peers.pop(dial)
            await asyncio.sleep(0.3)
            assert not any(each.done() for each in peers)
            query = agi.variables["AGENT_WEBSOCKET"].partition("v(")[2].rstrip(")")
            async with asterisk(server, f"?{query}", max_queue=None) as connection:
                await connection.send(START)
                await connection.recv()
            assert await agi.result() == "closed"


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (b"", "did not answer 'connect'"),
        (b"GET / HTTP/1.1\n\n", "no Content-Type"),
        (b"x" * 300_000, "oversized ESL message"),
        (REPLY + b"Content-Length: 999999999999\n\n", "oversized ESL message"),
        (REPLY + b"Content-Length: -1\n\n", "Content-Length is '-1'"),
        (REPLY + b"Content-Length: 9\n\n123", "stalled in the middle"),
        (REPLY + b"Unique-ID: 1%0Aexit\n\n", "names no channel"),
        (REPLY + b"Unique-ID: 1\nvariable_socket_path: ?stage=x\n\n", "unknown stage"),
        (CHANNEL + (REPLY + b"\n") * 50, "reply came to no command"),
        (CHANNEL + b"Content-Type: text/event-plain\nContent-Length: 2\n\n\xff:", "did not answer"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
async def test_a_bad_event_socket_is_ended(server, caplog, wire, cause):
    async with connected(server.freeswitch.port, wire):
        await assert_one_complaint(caplog, cause)
