"""The event socket and unicast, against recorded traffic and a FreeSWITCH that misbehaves."""

import asyncio
import contextlib
import re
import socket
from contextlib import aclosing
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lab.recording import load

from bridge.audio import pcm
from bridge.errors import ProtocolError
from bridge.pbx.freeswitch import unicast
from bridge.pbx.freeswitch.esl import EventSocket
from bridge.pbx.freeswitch.messages import Message, parse_fields, read_message
from bridge.pbx.freeswitch.unicast import UnicastLine

OK = b"Content-Type: command/reply\nReply-Text: +OK\n\n"


def from_freeswitch(name):
    return [each["data"].encode() for each in load(name) if each["src"] == "fs"]


async def messages_in(wire, size):
    reader, messages = asyncio.StreamReader(), []

    async def feed():
        for start in range(0, len(wire), size):
            reader.feed_data(wire[start : start + size])
            await asyncio.sleep(0)
        reader.feed_eof()

    feeding = asyncio.create_task(feed())
    try:
        while message := await read_message(reader):
            messages.append(message)
    finally:
        await feeding
    return messages


@settings(max_examples=15)
@given(st.sampled_from(["linger-normal", "linger-transfer", "brief"]), st.integers(30, 9000))
def test_recorded_traffic_survives_any_splitting(name, size):
    sent = from_freeswitch(name)
    messages = asyncio.run(messages_in(b"".join(sent), size))
    assert len(messages) == len(sent)
    assert (messages[0].text, messages[0].fields["Socket-Mode"]) == ("+OK", "async")


PIECES = [
    b"Content-Type: text/event-plain",
    b"Content-Length: ",
    b"\n",
    b"\n\n",
    b"3",
    b"-",
    b"\xff",
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=14))
def test_any_bytes_are_messages_or_a_protocol_error(pieces):
    try:
        messages = asyncio.run(messages_in(b"".join(pieces), 7))
    except ProtocolError as error:
        assert "ESL message" in str(error)
    else:
        assert len(messages) <= pieces.count(PIECES[0])


@given(st.text())
def test_a_name_stays_one_value(name):
    block = f"Name: {quote(name)}\nUnique-ID: 1\n\nUnique-ID: 2".encode()
    assert parse_fields(block) == {"Name": name, "Unique-ID": "1"}


@contextlib.asynccontextmanager
async def event_socket():
    """Ours, and the two ends of FreeSWITCH's."""
    accepted = asyncio.Queue()
    async with await asyncio.start_server(
        lambda *ends: accepted.put_nowait(ends), "127.0.0.1"
    ) as s:
        theirs = await asyncio.open_connection(*s.sockets[0].getsockname())
        ours = await accepted.get()
        esl = EventSocket(*ours)
        reading = asyncio.create_task(esl.read())
        with contextlib.closing(ours[1]), contextlib.closing(theirs[1]):
            yield esl, *theirs
        await reading


@pytest.mark.parametrize(("name", "keys"), [("linger-normal", "1#"), ("linger-transfer", "")])
async def test_a_recorded_call_gives_its_keys_and_ends_while_the_socket_stays_open(name, keys):
    async with event_socket() as (esl, _, writer):
        pressed = []
        esl.on_key = pressed.append
        events = [each for each in from_freeswitch(name) if b"text/event-plain" in each[:70]]
        writer.writelines(events)
        await asyncio.wait_for(esl.until_it_ends(), 10)
        assert "".join(pressed) == keys


def answered(**changes):
    fields = {"Answer-State": "answered", "Name": "PCMU", "Rate": "8000"} | changes
    named = {re.sub("^(Name|Rate)", r"Channel-Read-Codec-\1", k): v for k, v in fields.items()}
    return Message("text/event-plain", named, "")


@pytest.mark.parametrize("change", [{"Answer-State": "ringing"}, {"Name": "PROXY"}, {"Rate": None}])
async def test_unicast_is_never_asked_of_a_call_without_media_as_it_would_abort_the_pbx(change):
    async with event_socket() as (esl, reader, _):
        with pytest.raises(ProtocolError, match="turn off bypass_media"):
            await UnicastLine(esl, None).open(answered(**change))
        esl.send("exit")
        assert await reader.readuntil(b"\n\n") == b"exit\n\n"


def udp(host):
    each = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    each.bind((host, 0))
    each.setblocking(False)
    return each


def waiting_at(receiver):
    with contextlib.suppress(BlockingIOError):
        return receiver.recv(9000)


async def test_only_the_calls_own_source_is_heard_and_answered_in_its_own_size():
    async with event_socket() as (esl, reader, writer):
        line = UnicastLine(esl, None)
        opening = asyncio.create_task(line.open(answered()))
        ours = (
            "127.0.0.1",
            int(re.search(rb"remote-port: (\d+)", await reader.readuntil(b"\n\n"))[1]),
        )
        writer.write(OK)
        with udp("127.0.0.1") as call, udp("127.0.0.1") as neighbour, udp("127.0.0.2") as stranger:
            for source, datagram in [
                (stranger, b"\x09" * 480),
                (call, b""),
                (call, b"\x09" * 481),
                (call, b"\x00\x10" * 240),
                (neighbour, b"\x09" * 480),
                (call, b"\xff" * 480),
            ]:
                source.sendto(datagram, ours)
            await opening
            heard = [set((await line.receive()).samples) for _ in range(2)]
            assert heard == [{0.125}, {0}]
            for _ in range(4):
                line.send(pcm.silence(0.02, 8000))
            assert [len(call.recv(9000)) for _ in range(2)] == [480, 480]
            assert [waiting_at(each) for each in (call, neighbour, stranger)] == [None] * 3
            for _ in range(90):  # some silence is left out, so that FreeSWITCH can catch up
                line.send(pcm.silence(0.02, 8000))
            assert 50 < len(list(iter(lambda: waiting_at(call), None))) < 60
        await line.aclose()


async def test_an_ok_that_brings_no_audio_is_a_failure(monkeypatch):
    monkeypatch.setattr(unicast, "FIRST_AUDIO_SECONDS", 0.1)
    async with event_socket() as (esl, reader, writer), aclosing(UnicastLine(esl, None)) as line:
        opening = asyncio.create_task(line.open(answered()))
        await reader.readuntil(b"\n\n")
        writer.write(OK)
        await opening
        with pytest.raises(ProtocolError, match="sent no audio: UDP from"):
            await line.receive()


@pytest.mark.parametrize("name", ["hang-up", "zero", "warm", "brief", "back"])
def test_nothing_that_ends_unicast_or_a_transfers_audio_was_sent(name):
    sent = "".join(each["data"] for each in load(name) if each["src"] == "app")
    assert not re.search("resume|playback|linger|native", sent)
    assert "uuid_transfer" not in "".join(re.findall("^api .*", sent, re.MULTILINE))
    assert sent.index("answer") < sent.index("unicast")
