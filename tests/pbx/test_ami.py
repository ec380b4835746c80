"""The manager connection, against an Asterisk that misbehaves."""

import asyncio
import contextlib
import logging
import re

import pytest
import pytest_asyncio
from hypothesis import given
from hypothesis import strategies as st

from bridge.config import Ami
from bridge.errors import ProtocolError
from bridge.pbx.asterisk import ami
from bridge.pbx.asterisk.ami import ManagerLink, unescaped

KEY = "Event: DTMFEnd\r\nUniqueid: {}\r\nDigit: {}\r\nDirection: {}\r\n\r\n"


class Manager:
    def __init__(self):
        self.actions, self.logins, self.ignored, self.refuses = [], 0, set(), False

    async def serve(self, reader, writer):
        self.writer = writer
        writer.write(b"Asterisk Call Manager/11.0.0\r\n")
        with contextlib.suppress(EOFError, OSError), contextlib.closing(writer):
            while True:
                fields = dict(
                    re.findall(r"(\w+): (.*)\r", (await reader.readuntil(b"\r\n\r\n")).decode())
                )
                self.actions.append(fields["Action"])
                if fields["Action"] not in self.ignored:
                    await self._answer(fields, writer)

    async def _answer(self, fields, writer):
        reply = f"Response: {'Error' if self.refuses else 'Success'}\r\n"
        reply += f"ActionID: {fields['ActionID']}\r\nValue: {fields.get('Variable')}\r\n\r\n"
        for byte in (reply + "Event: FullyBooted\r\n\r\n").encode():
            writer.write(bytes([byte]))
            await asyncio.sleep(0)
        self.logins += fields["Action"] == "Login"


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@pytest_asyncio.fixture
async def pbx(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(ami, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(ami, "REPLY_SECONDS", 1)
    pbx = Manager()
    async with await asyncio.start_server(pbx.serve, "127.0.0.1") as server:
        pbx.link = ManagerLink(Ami(port=server.sockets[0].getsockname()[1], secret="hush-hush"))
        connecting = asyncio.create_task(pbx.link.stay_connected())
        await until(lambda: pbx.link.connected)
        yield pbx
        assert not connecting.done()
        connecting.cancel()
        await asyncio.sleep(0.05)
    assert "hush-hush" not in caplog.text
    assert "Traceback" not in caplog.text


async def test_a_letter_that_is_split_between_two_packets_is_kept(pbx):
    (reply,) = await pbx.link.ask("Getvar", Variable="Zoë Łucja.")
    assert reply["value"] == "Zoë Łucja."


@pytest.mark.parametrize("fault", ["lost", "silent"])
async def test_a_stale_action_is_never_replayed(pbx, fault):
    pbx.ignored = {"Redirect"}
    redirect = asyncio.create_task(pbx.link.ask("Redirect", Channel="1"))
    await until(lambda: "Redirect" in pbx.actions)
    if fault == "lost":
        pbx.writer.close()
    with pytest.raises(ProtocolError, match="did not answer Redirect"):
        await redirect
    with pytest.raises(ProtocolError, match="not connected"):
        await pbx.link.ask("Redirect", Channel="2")
    await until(lambda: pbx.link.connected and pbx.logins == 2)
    await pbx.link.ask("Ping")
    assert pbx.actions == ["Login", "Redirect", "Login", "Ping"]


async def test_a_wrong_secret_is_named_once_and_not_tried_again_at_once(pbx, caplog):
    pbx.refuses = True
    pbx.writer.close()
    await until(lambda: "login refused" in caplog.text)
    await asyncio.sleep(0.3)
    assert (pbx.logins, pbx.link.connected) == (2, False)


async def test_only_keys_that_this_caller_pressed_are_passed_on(pbx):
    pressed = []
    sent = [
        ("1", "5", "Sent"),
        ("2", "6", "Received"),
        ("1", "xx", "Received"),
        ("1", "#", "Received"),
    ]
    with pbx.link.keys_of("1", pressed.append):
        pbx.writer.write("".join(KEY.format(*each) for each in sent).encode())
        await until(lambda: pressed)
    assert pressed == ["#"]


@pytest.mark.parametrize(
    "wire",
    [
        b"x" * 200_000,
        b"\xff\x00 nonsense\r\n\r\n",
        b"Event: A\r\nEvent: B\r\n\r\n",
        b"Response: Success\r\nActionID: 1\r\nActionID: 2\r\n\r\n",
        b"Response: Follows\r\n\r\n",
        b"Response: Success\r\nActionID: nobody's\r\n\r\n",
        b"Event: DTMFEnd\r\nDigit: 1\r\nDigit: 2\r\n\r\n",
        b"Event: DTMFEnd\r\nResult: %E2%82%AC\r\n\r\n",
        b"Event: Shutdown\r\n\r\n",
    ],
    ids=lambda wire: repr(wire[:20]),
)
async def test_a_bad_message_costs_at_most_a_reconnection(pbx, wire):
    pbx.writer.write(wire)
    await asyncio.sleep(0.2)
    await until(lambda: pbx.link.connected)
    assert await pbx.link.ask("Ping")


@given(st.text("ab\\\"'?\n\r\të"))
def test_a_name_is_read_as_it_was_before_asterisk_escaped_it(name):
    escapes = {"\n": "n", "\r": "r", "\t": "t"}
    escaped = re.sub(r"[\\\"'?\n\r\t]", lambda c: "\\" + escapes.get(c[0], c[0]), name)
    assert unescaped(escaped) == name
