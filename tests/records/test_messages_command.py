import asyncio
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from bridge.cli.messages import app
from bridge.records.post import Post
from bridge.records.record import to_wav
from tests.lab.mailbox import Mailbox
from tests.records.samples import AUDIO, MEMO, ORIGIN, failed


@pytest.fixture
def messages(tmp_path):
    def run(*arguments, settings=""):
        (path := tmp_path / "turnbridge.toml").write_text(f'data_folder = "data"\n{settings}')
        return CliRunner().invoke(app, [*map(str, arguments), "-c", str(path)])

    return run


async def test_list_show_and_delete(configure, mailbox, messages, tmp_path):
    mailbox.refusals["bo@example.com"] = "450 Busy"
    config = configure(mail=mailbox.settings)
    hostile = replace(MEMO, number=2, emails=("bo@example.com",), values={"name": "\x1b]0;x\nBo"})
    async with Post(config) as post:
        await post.keep(MEMO, ORIGIN, AUDIO, 8000)
        await post.keep(hostile, ORIGIN, None, 8000)
        await failed(config)
    lines = messages("list").stdout.splitlines()
    assert (lines[0][21:], lines[1]) == ("Message from Ann Lee, 555 0142", "    mail: sent")
    assert lines[2].endswith("Message from ]0;x Bo, caller ID 5550199")
    assert lines[3].startswith("    mail to bo@example.com: waiting; failure")
    assert lines[3].endswith("(450): Busy")
    waiting = json.loads(messages("list", "--json", "--undelivered").stdout)
    assert (waiting["id"], waiting["values"]) == (2, hostile.values)
    assert waiting["deliveries"][0]["state"] == "waiting"
    latest = messages("list", "--limit", 1)
    assert (latest.stdout.splitlines(), "latest 1 of 2" in latest.stderr) == (lines[2:], True)

    assert "Message: The tap leaks." in messages("show", 1, "--audio", tmp_path / "1.wav").stdout
    assert (tmp_path / "1.wav").read_bytes() == to_wav(AUDIO, 8000)
    assert "no recording" in str(messages("show", 2, "--audio", tmp_path / "2.wav").exception)
    assert messages("delete", 1).exit_code == 0
    for command in ("show", "delete"):
        assert "there is no message 1" in str(messages(command, 1).exception)


def test_looking_creates_nothing(messages, tmp_path):
    assert "There are none" in messages("list").stderr
    assert not (tmp_path / "data").exists()


async def test_the_test_names_the_channel_that_fails(messages, hook):
    assert "expected [mail] or [webhook]" in str(messages("test").exception)
    mailbox = Mailbox()
    settings = f'webhook.url = "{hook.url}"\n'
    settings += "".join(f"mail.{key} = {value!r}\n" for key, value in mailbox.settings.items())
    result = await asyncio.to_thread(messages, "test", settings=settings)
    assert result.exit_code == 1
    assert result.stdout.startswith(f"mail: failed: 127.0.0.1 port {mailbox.port}: ")
    assert result.stdout.endswith("Connection refused\nwebhook: sent\n")
    async with mailbox:
        assert (await asyncio.to_thread(messages, "test", settings=settings)).exit_code == 0
    assert [each["Subject"] for each in mailbox.mails] == ["Message from Turnbridge test"]
