"""Recording a real FreeSWITCH's event socket, and playing its side again where there is none.

After a change to what the adapter sends, record again from tests/:

    unshare --user --map-root-user --net --uts ../.venv/bin/python -m lab.recording
"""

import asyncio
import contextlib
import gzip
import json
import re
import socket
import subprocess
import tempfile
from pathlib import Path

from bridge.audio import pcm
from bridge.audio.player import every_frame
from bridge.dialplan import Pbx, render
from lab.numbers import DESK, FALLBACK, LETTINGS, SCREENED
from lab.site import Site

FOLDER = Path(__file__).with_name("recorded")
_RELAY_HOST = "127.0.0.2"  # on the server's own port, so that later stages pass through it too
_REPLY = re.compile("Content-Type: (command(/|%2F)reply|api/response)")
_DIFFERS_EACH_TIME = r"(?<=remote-port: )\d+|(?<=127\.0\.0\.2:)\d+|(?<=AGENT_TICKET=)\w+"
_TICKET = re.compile(r"(?<=AGENT_TICKET: )\w+")


def load(name):
    """Each message is its `src`, "app" or "fs", and its `data`."""
    with gzip.open(FOLDER / f"{name}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]


class Replay:
    """Requires the commands that FreeSWITCH was given, and answers each as it did."""

    def __init__(self, name, ticket=""):
        self.heard, self.sizes, self.ticket = b"", set(), ticket
        self._steps, self._api_reply, commands = [], "", []
        for message in load(name):
            data = message["data"]
            if message["src"] == "app":
                commands.append(data)
            elif not _REPLY.search(data.partition("\n\n")[0]):
                self._steps[-1][1].append(data)
            elif (command := commands.pop(0)).startswith("api"):  # their number depends on time
                self._api_reply = data
            else:
                self._steps.append((command, [_TICKET.sub(ticket, data) if ticket else data]))

    async def play(self, port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with contextlib.closing(writer), contextlib.ExitStack() as audio:
            for recorded, messages in self._steps:
                while (command := (await reader.readuntil(b"\n\n")).decode()).startswith("api"):
                    writer.write(self._api_reply.encode())
                assert re.sub(_DIFFERS_EACH_TIME, "", command) == re.sub(
                    _DIFFERS_EACH_TIME, "", recorded
                )
                if ticket := re.search(r"AGENT_TICKET=(\w+)", command):
                    self.ticket = ticket[1]
                if port := re.search(r"remote-port: (\d+)", command):
                    self._start_audio(int(port[1]), audio)
                for message in messages:
                    if "Event-Name: DTMF" in message or (port and "CHANNEL_HANGUP\n" in message):
                        await asyncio.sleep(3.5)  # the caller listens first
                    writer.write(message.encode())

    @property
    def sound(self):
        return pcm.from_linear(self.heard)

    def _start_audio(self, port, stack):
        udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        udp.connect(("127.0.0.1", port))
        udp.setblocking(False)

        def exchange():
            with contextlib.suppress(OSError):
                udp.send(b"\xff" * 320)
                while True:
                    self.heard += (datagram := udp.recv(9000))
                    self.sizes.add(len(datagram))

        stack.callback(asyncio.create_task(every_frame(exchange)).cancel)


async def _pass_on(reader, writer, source, messages):
    with contextlib.suppress(OSError, EOFError), contextlib.closing(writer):
        while data := await reader.readuntil(b"\n\n"):
            length = re.search(rb"^Content-Length: (\d+)", data, re.MULTILINE)
            data += await reader.readexactly(int(length[1]) if length else 0)
            messages.append({"src": source, "data": data.decode()})
            writer.write(data)


async def _record(site):
    port, sessions = site.config.listen.esl_port, []

    async def relay(reader, writer):
        sessions.append(messages := [])
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            _pass_on(reader, far_writer, "fs", messages),
            _pass_on(far_reader, writer, "app", messages),
        )

    await asyncio.start_server(relay, _RELAY_HOST, port)
    pbx = site.freeswitch("pbx", render(Pbx.FREESWITCH, site.config, _RELAY_HOST))
    await asyncio.to_thread(pbx.wait_until_ready)
    (await site.greeted(pbx)).hang_up()
    caller = await site.greeted(pbx, DESK)
    await caller.press("0")
    await caller.reaches(FALLBACK)
    caller = await site.greeted(pbx, SCREENED)
    await caller.press("0")
    person = await caller.rings(LETTINGS)
    person.dialog.answer()
    await person.hears_a_sound()
    await person.press("2")
    await asyncio.sleep(3)
    await caller.press("0")
    await caller.reaches(LETTINGS)
    for name, messages in zip(("hang-up", "zero", "warm", "brief", "back"), sessions, strict=True):
        lines = "".join(json.dumps(message) + "\n" for message in messages)
        (FOLDER / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


async def _main():
    with tempfile.TemporaryDirectory(prefix="lab") as folder:
        async with Site(Path(folder)).running([]) as site:
            await _record(site)


if __name__ == "__main__":
    socket.sethostname("pbx")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    asyncio.run(_main())
