"""Each ends at most its own call, with one log line that names the cause, and leaves nothing."""

import asyncio
import contextlib
import logging
import socket
import struct
import uuid

import pytest
from peers import (
    agi_session,
    assert_one_complaint,
    complaints,
    connected,
    dialled_through_agi,
    hello,
    until,
)

from bridge.audio import pcm
from bridge.pbx.asterisk import agi, audiosocket, dialled, frames
from bridge.pbx.asterisk.frames import Frame, Kind, read_frame

pytestmark = pytest.mark.asyncio(loop_scope="session")

SILENCE = Frame(Kind.AUDIO_8K, bytes(320)).encode()


@pytest.fixture(autouse=True)
def _short_limits(monkeypatch):
    monkeypatch.setattr(frames, "SPLIT_FRAME_SECONDS", 0.5)
    monkeypatch.setattr(audiosocket, "FIRST_FRAME_SECONDS", 0.5)
    monkeypatch.setattr(agi, "REPLY_SECONDS", 0.5)


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (SILENCE, "wrong first frame"),
        (Frame(Kind.UUID, b"short").encode(), "wrong first frame"),
        (b"GET / HTTP/1.1\r\n\r\n", "oversized frame"),
        (b"", "stalled before sending its UUID"),
        (hello() + b"\x10\xff\xff", "oversized frame"),
        (hello() + Frame(Kind.AUDIO_8K, bytes(321)).encode(), "odd-length frame"),
        (hello() + SILENCE[:100], "stalled in the middle of a frame"),
        (hello() + Frame(Kind.ERROR).encode(), "error frame"),
        (hello() + Frame(0x16, bytes(1920)).encode(), "neither 8 nor 16 kHz"),
        (hello() + SILENCE * 3000, "ahead of real time"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
async def test_a_bad_stream_is_ended(server, caplog, wire, cause):
    async with connected(server.asterisk.audiosocket, wire) as (reader, _):
        await reader.read()
    await assert_one_complaint(caplog, cause)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (Frame(Kind.AUDIO_8K), "empty audio frames"),
        (Frame(0x77, b"?"), "unknown frames"),
        (Frame(Kind.KEY, b"\xff\xfe"), "unknown frames"),
    ],
)
async def test_a_frame_that_can_be_skipped_costs_no_call_even_split(server, caplog, frame, cause):
    async with connected(server.asterisk.audiosocket) as (reader, writer):
        for byte in hello() + frame.encode() * 3:
            writer.write(bytes([byte]))
            await asyncio.sleep(0.001)
        replies = [await read_frame(reader) for _ in range(30)]
    assert {(reply.kind, len(reply.payload)) for reply in replies} == {(Kind.AUDIO_8K, 320)}
    await assert_one_complaint(caplog, cause)


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (b"agi_network: yes\n", "stalled in its AGI request"),
        (b"x" * 20_000, "oversized AGI request"),
        (b"hello\n\n", "not a FastAGI request"),
        (b"agi_network: yes\n\n200 result=1\nHANGUP\n", "did not answer an AGI command"),
        (b"agi_network: yes\n\n" + b"x" * 40_000, "oversized AGI reply"),
    ],
    ids=["stalled", "oversized", "other", "replies to nothing", "oversized reply"],
)
async def test_a_bad_agi_request_is_dropped(server, caplog, wire, cause):
    async with connected(server.asterisk.agi, wire):
        await assert_one_complaint(caplog, cause)


async def test_a_name_that_looks_like_replies_is_skipped(server, caplog):
    async with agi_session(server, "desk", "Eve\n\n200 result=1\n200 result=1 (x)\nHANGUP") as agi:
        call_id = uuid.UUID((await agi.carry_on()).split("/")[2])
        async with connected(server.asterisk.audiosocket, Frame(Kind.UUID, call_id.bytes).encode()):
            await until(lambda: "name 'Eve'" in caplog.text)
        assert await agi.result() == "closed"


async def test_audio_that_outlives_its_agi_session_is_promised_no_transfer(server, caplog):
    caplog.set_level(logging.DEBUG, "bridge")
    async with contextlib.AsyncExitStack() as stack:
        async with dialled_through_agi(server, "desk") as (call_id, _):
            first = Frame(Kind.UUID, call_id.bytes).encode()
            _, writer = await stack.enter_async_context(
                connected(server.asterisk.audiosocket, first)
            )
            await until(lambda: "answered by" in caplog.text)
        await until(lambda: "ControlLost" in caplog.text)
        writer.write(Frame(Kind.KEY, b"0").encode())
        await until(lambda: "can't put you through" in caplog.text, 10)


async def test_a_full_server_dials_nothing(server, caplog, monkeypatch):
    monkeypatch.setattr(server.switchboard, "max_calls", 1)
    async with connected(server.asterisk.audiosocket, hello()):
        await until(lambda: server.switchboard.calls)
        async with agi_session(server, "desk") as agi:
            assert await agi.carry_on() is None
    assert agi.variables["AGENT_RESULT"] == "refused"
    await assert_one_complaint(caplog, "refused: full: max_calls is 1")


async def test_a_dial_that_brings_no_audio_names_the_modules(server, caplog, monkeypatch):
    monkeypatch.setattr(dialled, "DIAL_SECONDS", 0.2)
    async with dialled_through_agi(server, "desk"):
        await assert_one_complaint(caplog, "chan_audiosocket")


async def test_a_check_that_a_port_is_open_is_no_complaint(server, caplog):
    async with contextlib.AsyncExitStack() as stack:
        for port in (*server.asterisk.ports, server.freeswitch.port):
            await stack.enter_async_context(connected(port))
    await asyncio.sleep(0.2)
    assert caplog.messages == []


async def test_a_reset(server, caplog):
    async with connected(server.asterisk.audiosocket, hello()) as (reader, writer):
        await read_frame(reader)
        linger = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    await until(lambda: "ended, " in caplog.text)
    assert caplog.text.count("the peer reset the connection") == 1


async def test_a_peer_that_stops_reading(server, caplog):
    host, port = server.asterisk.audiosocket.address.split(":")
    with socket.socket() as peer:
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        peer.connect((host, int(port)))
        peer.send(hello())
        await assert_one_complaint(caplog, "stopped reading")


async def test_a_caller_who_sends_no_audio_is_checked_on_and_let_go(server, caplog, ear):
    async with dialled_through_agi(server, "impatient") as (call_id, result):
        first = Frame(Kind.UUID, call_id.bytes).encode()
        heard = b""
        async with connected(server.asterisk.audiosocket, first) as (reader, _):
            while (frame := await read_frame(reader)).kind != Kind.HANGUP:
                heard += frame.payload
        assert await result() == "done"
    said = str(ear.sentences(pcm.from_linear(heard), 8000))
    assert "still there" in said
    assert "call you back" in said
    assert caplog.text.count("the caller stayed silent (no audio arrived)") == 1


@pytest.mark.parametrize(
    "stage", ["Say", "SpeechStarted", "Recognise", "Decide", "Search", "Write", "Wrote"]
)
async def test_a_hang_up_at_any_stage(server, caplog, mouth, stage):
    caplog.set_level(logging.DEBUG, "bridge")
    stage, question = f'"type": "{stage}"', "Can I collect a key on Saturday?"
    speech = pcm.to_linear(mouth.say(question, "en_US-ljspeech-medium")) + bytes(32000)
    async with connected(server.asterisk.audiosocket, hello()) as (_, writer):
        for start in range(0, len(speech), 640):
            if stage not in caplog.text:
                writer.write(Frame(Kind.AUDIO_16K, speech[start : start + 640]).encode())
                await asyncio.sleep(0.002)
        await until(lambda: stage in caplog.text)
    await until(lambda: "ended, " in caplog.text)
    assert caplog.text.count("ended, closed") == 1
    assert complaints(caplog) == []
