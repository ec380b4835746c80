"""One `turnbridge serve`, and in front of it a PBX for each adapter, with generated dialplans."""

import asyncio
import contextlib
import itertools
import shutil
import subprocess
from pathlib import Path

from bridge import shipped
from bridge.config import load_config
from bridge.dialplan import Pbx, render
from lab import freeswitch, relay
from lab.asterisk import Asterisk
from lab.freeswitch import FreeSwitch
from lab.mailbox import Mailbox
from lab.numbers import DESK
from lab.party import Party
from lab.processes import ServeProcess, free_port
from lab.sip import Phones

ADAPTERS = ["audiosocket", "websocket", "websocket-plain-ulaw", "ami", "freeswitch"]
INSTALLED = ADAPTERS if freeswitch.IS_INSTALLED else ADAPTERS[:-1]
GENERATED = [each for each in INSTALLED if each != "ami"]  # a bare call's dialplan is the admin's
GREETING, CLOSED_GREETING = "Elm Court desk, how can I help?", "The office is shut, but go ahead."

_AGENT = f"""
greeting = "{GREETING}"
call_back = true
messages = false
timing.check_in_after = 60
when.hours.closed.greeting = "{CLOSED_GREETING}"
"""
_SETTINGS = """
max_calls = 100
data_folder = "data"
messages.hold_seconds = 0

[mail]
host = "127.0.0.1"
port = {mail_port}
sender = "phone@example.com"
to = "desk@example.com"

[agents]
desk = "desk"
screened = "small"
looping = "small"
lost = "small"
circular = "small"
bakery = "{bakery}"
shipped-desk = "{shipped}/desk"
receptionist = "receptionist"
after-hours = "{shipped}/after-hours"

[listen]
{listen}
audiosocket_port = {ports[0]}
agi_port = {ports[1]}
esl_port = {ports[2]}

[websocket]
port = {ports[3]}
password = "lab-only"
certificate = "certificate.pem"
key = "key.pem"

[ami]
host = "{pbx_host}"
port = {ports[4]}
secret = "lab-only"

[routes.desk]
extension = 7000
fallback = 100
fax = 300
targets.billing = 205
targets.lettings = {{ extension = 206, warm = true }}
targets.security = 299

[routes.screened]
extension = 7001
fallback = 100
targets.operator = {{ extension = 206, warm = true, ring = 4 }}

[routes.looping]
extension = 7002
fallback = 900
mailbox = 100

[routes.lost]
extension = 7003
fallback = 100
targets.operator = {{ extension = 299, warm = true }}

[routes.circular]
extension = 7004
fallback = 100
targets.operator = {{ extension = 901, warm = true }}

[routes.shipped-desk]
extension = 7005
fallback = 100

[routes.receptionist]
extension = 7006
fallback = 100

[routes.after-hours]
extension = 7007
fallback = 100
"""
# As docs/asterisk.md has it.
_BARE = """exten => _700[0-4],1,Dial(AudioSocket/{address}/${{UUID()}}/c(slin),,g)
 same => n,Goto(100,1)
exten => 7500,1,Dial(AudioSocket/{address}/40325ec2-5efd-4bd3-805f-53576e581d13/c(slin))"""


class Site:
    def __init__(self, folder, host="127.0.0.1", pbx_host="127.0.0.1"):
        self.folder, self.pbxs = folder, {}
        self._stack = contextlib.ExitStack()
        self._numbers = map(str, itertools.count(5550100))
        at_any_hour = shutil.ignore_patterns("hours.csv", "flow.toml")
        desk = shutil.copytree(shipped.AGENTS / "desk", folder / "desk", ignore=at_any_hour)
        (desk / "agent.toml").write_text(_AGENT)
        bakery = Path(__file__).with_name("bakery")
        (shutil.copytree(bakery, folder / "small") / "agent.toml").write_text(_AGENT)
        receptionist = shutil.copytree(shipped.AGENTS / "receptionist", folder / "receptionist")
        (receptionist / "hours.csv").write_text("day,hours\ndaily,24 hours\n")
        self.mailbox = Mailbox()
        _make_certificate(folder, host)
        listen = f'host = "{host}"\nallow = "{pbx_host}"'
        ports = [free_port() for _ in range(5)]
        self.config_file = folder / "turnbridge.toml"
        self.config_file.write_text(
            _SETTINGS.format(
                shipped=shipped.AGENTS,
                mail_port=self.mailbox.port,
                ports=ports,
                bakery=bakery,
                listen=listen,
                pbx_host=pbx_host,
            )
        )
        self.config = load_config(self.config_file)

    @contextlib.asynccontextmanager
    async def running(self, adapters, launcher=()):
        """`launcher` is a command to run the server under."""
        with self._stack:
            self.phones = await Phones().open()
            self.server = self._closing(ServeProcess(self.config_file, launcher))
            listen = self.config.listen
            self._relay = self._closing(
                await relay.without_keys(listen.host, listen.audiosocket_port)
            )
            for adapter in adapters:
                self.pbxs[adapter] = self._new_pbx(adapter)
            self._stack.callback(self.phones.close)
            for process in (*self.pbxs.values(), self.server):
                await asyncio.to_thread(process.wait_until_ready)
            if "ami" in adapters:
                await asyncio.to_thread(self.server.wait_for, "AMI at .*: connected")
            async with self.mailbox:
                yield self

    async def dial(self, pbx, extension, name="Sam Caller", **media):
        number, pbx = next(self._numbers), self.pbxs.get(pbx, pbx)
        dialog = self.phones.new_call(pbx.address, extension, number, name, **media)
        return Party(dialog, number, self.phones, asyncio.create_task(dialog.send_invite()))

    async def greeted(self, pbx, extension=DESK, **media):
        caller = await self.dial(pbx, extension, **media)
        await caller.hears(GREETING)
        return caller

    def asterisk(self, name, printed, more="", ami=None):
        return self._closing(Asterisk(self._in(name), printed, self.phones.address, more, ami))

    def freeswitch(self, name, printed, more=None):
        return self._closing(FreeSwitch(self._in(name), printed, self.phones.address, more))

    def _new_pbx(self, adapter):
        config, listen = self.config, self.config.listen
        without_websocket = config.model_copy(update={"websocket": None})
        match adapter:
            case "audiosocket":
                return self.asterisk(adapter, render(Pbx.ASTERISK, without_websocket))
            case "websocket":
                return self.asterisk(adapter, render(Pbx.ASTERISK, config))
            case "websocket-plain-ulaw":
                return self.asterisk(adapter, render(Pbx.ASTERISK, config, plain=True, ulaw=True))
            case "ami":
                bare = _BARE.format(address="{}:{}".format(*self._relay.sockets[0].getsockname()))
                printed = render(Pbx.ASTERISK, without_websocket)
                return self.asterisk(adapter, printed, bare, config.ami)
            case "freeswitch":
                more = {
                    "7200": [
                        ("socket", f"{listen.host}:{listen.esl_port}/florist async"),
                        ("transfer", "100"),
                    ]
                }
                return self.freeswitch(adapter, render(Pbx.FREESWITCH, config), more)

    def _in(self, name):
        (self.folder / name).mkdir()
        return self.folder / name

    def _closing(self, process):
        self._stack.callback(process.close)
        return process


async def on_each(adapters, call):
    """All at once, and a failure says on which."""

    async def named(adapter):
        try:
            return await call(adapter)
        except AssertionError as error:
            raise AssertionError(f"{adapter}: {error}") from error

    return dict(zip(adapters, await asyncio.gather(*map(named, adapters)), strict=True))


def _make_certificate(folder, host):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    command += f" -subj /CN={host} -keyout key.pem -out certificate.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
