import asyncio
import json
import random
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge.errors import ProtocolError
from bridge.pbx.asterisk.agi import parse_request, quoted
from bridge.pbx.asterisk.audiosocket import AudioSocketLine
from bridge.pbx.asterisk.byterate import ByteRateMeter
from bridge.pbx.asterisk.control import parse_notice
from bridge.pbx.asterisk.dial import audiosocket_takes_wideband
from bridge.pbx.asterisk.frames import Frame, Kind, read_frame
from bridge.pbx.variables import as_text


async def frames_in(chunks):
    reader = asyncio.StreamReader()

    async def feed():
        for chunk in chunks:
            reader.feed_data(chunk)
            await asyncio.sleep(0)
        reader.feed_eof()

    feeding = asyncio.create_task(feed())
    frames = []
    try:
        while frame := await read_frame(reader):
            frames.append(frame)
    finally:
        await feeding
    return frames


@given(st.lists(st.builds(Frame, st.integers(0, 255), st.binary(max_size=400))), st.integers(1, 9))
def test_frames_survive_any_splitting(frames, size):
    wire = b"".join(frame.encode() for frame in frames)
    chunks = [wire[start : start + size] for start in range(0, len(wire), size)]
    assert asyncio.run(frames_in(chunks)) == frames


@given(st.binary(max_size=50))
def test_any_bytes_are_whole_frames_or_a_protocol_error(wire):
    try:
        frames = asyncio.run(frames_in([wire]))
    except ProtocolError as error:
        assert "oversized" in str(error) or "middle of a frame" in str(error)
    else:
        assert b"".join(frame.encode() for frame in frames) == wire


@given(st.text())
def test_no_caller_name_can_change_the_agent_or_the_number(name):
    block = (
        "agi_network: yes\nagi_network_script: desk\nagi_callerid: unknown\n"
        f"agi_calleridname: {name}\nagi_network_script: other\nagi_callerid: 666\n\n"
    )
    fields = parse_request(block.encode())
    assert (fields["agi_network_script"], fields["agi_callerid"]) == ("desk", "")


def test_another_protocol_is_not_taken_for_agi():
    with pytest.raises(ProtocolError, match="not a FastAGI request"):
        parse_request(b"GET / HTTP/1.0\n\n")


@given(
    expected=st.sampled_from([8000, 16000]),
    actual=st.sampled_from([8000, 16000, 32000]),
    packet=st.sampled_from([0.01, 0.02, 0.03, 0.04, 0.06]),
    backlog=st.sampled_from([0, 0.1, 0.5]),
    silence_at=st.floats(0, 2),
    seed=st.integers(0, 99),
)
def test_the_byte_rate_is_found_through_jitter_backlog_and_silence(
    expected, actual, packet, backlog, silence_at, seed
):
    meter, jitter, arrived = ByteRateMeter(expected), random.Random(seed), backlog
    for index in range(round(5 / packet)):
        sent = index * packet
        if not silence_at < sent < silence_at + 1:
            arrived = max(arrived, sent + jitter.uniform(0, 0.05))
            meter.count(round(actual * packet), arrived)
    assert meter.settled == actual


@given(st.text() | st.text('${}[]()\\"\n\r\0 aARY:'))
def test_a_value_stays_one_piece_of_text_in_a_command(value):
    text = as_text(value)
    assert not re.search(r"[\0-\x1f\\]|\$[{\[(]|^ARRAY::", text)
    assert shlex.split(f"SET VARIABLE X {quoted(value)}") == ["SET", "VARIABLE", "X", text]


def test_an_ordinary_value_is_unchanged():
    assert as_text('Zoë "Lu" O\'Neil, $25') == 'Zoë "Lu" O\'Neil, $25'


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(["event", "digit", "channel_variables", "__X"]), inner)
    ),
)


@given(st.text() | JSON.map(json.dumps) | st.just('{"a":' * 5000))
def test_any_control_message_is_a_notice_of_texts_or_a_protocol_error(text):
    try:
        notice = parse_notice(text)
    except ProtocolError:
        assert text.lstrip().startswith("{")
    else:
        texts = [notice.event, *notice.fields.values(), *notice.variables.values()]
        assert all(isinstance(each, str) for each in texts)


def test_plain_and_json_control_say_the_same():
    plain = parse_notice("DTMF_END digit:# channel_id:17.2")
    as_json = parse_notice('{"event":"DTMF_END","channel_id":"17.2","digit":"#"}')
    assert (plain.event, plain.fields["digit"]) == (as_json.event, as_json.fields["digit"])
    assert (plain.command("HANGUP"), as_json.command("HANGUP")) == (
        "HANGUP",
        '{"command": "HANGUP"}',
    )


@pytest.mark.parametrize(
    ("version", "takes_it"),
    [
        ("18.26.4", False),
        ("20.16.0", False),
        ("20.17.0", True),
        ("22.10.1~dfsg+~cs6", True),
        ("24.0.0", True),
        ("certified-22.8-cert1", False),
    ],
)
def test_wideband_is_asked_only_of_an_audiosocket_that_labels_it(version, takes_it):
    assert audiosocket_takes_wideband(version) == takes_it


@given(st.text("0123#", max_size=6), st.booleans(), st.randoms())
def test_each_key_counts_once_whether_or_not_audiosocket_sends_it_too(keys, sends_keys, order):
    async def received():
        reader = asyncio.StreamReader()
        line = AudioSocketLine(reader, None, "slin")
        opening = asyncio.create_task(line.match_callers_rate())
        through_ami, in_frames = list(keys), list(keys) * sends_keys
        while waiting := [each for each in (through_ami, in_frames) if each]:
            if order.choice(waiting) is through_ami:
                line.key_seen_elsewhere(through_ami.pop(0))
            else:
                reader.feed_data(Frame(Kind.KEY, in_frames.pop(0).encode()).encode())
            await asyncio.sleep(0)
        reader.feed_eof()
        await opening
        return "".join([await line.receive() for _ in keys]), await line.receive()

    assert asyncio.run(received()) == (keys, None)
