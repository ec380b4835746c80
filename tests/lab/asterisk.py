"""A real Asterisk on loopback, run from the tree that `make test` unpacks."""

import asyncio
import re
import socket
from pathlib import Path

import pytest
import soundfile

from lab.hearing import RATE, tone
from lab.numbers import CONGESTION_HZ, HOSTILE_NAME_IN_A_URL, MUSIC_HZ, RINGBACK_HZ, VOICEMAIL_HZ
from lab.processes import LoggedProcess, free_port

TREE = Path(__file__).parents[2] / ".cache" / "asterisk"
CONTEXT = "callers"

# What docs/asterisk.md says that the dialplan needs, so that the tests prove the list complete.
_FOR_TURNBRIDGE = """res_speech res_agi res_audiosocket chan_audiosocket app_dial app_stack
    app_playback app_verbose app_exec app_originate app_channelredirect func_cdr func_logic
    func_channel func_dialplan func_timeout format_wav
    res_musiconhold res_adsi res_smdi app_voicemail res_http_websocket res_websocket_client
    chan_websocket"""
_FOR_ANY_SIP_CALL = """pbx_config bridge_simple codec_ulaw codec_alaw codec_g722 codec_resample
    res_timing_timerfd res_sorcery_astdb res_sorcery_config res_sorcery_memory res_rtp_asterisk
    res_pjproject res_pjsip res_pjsip_session res_pjsip_pubsub res_pjsip_sdp_rtp
    res_pjsip_caller_id res_pjsip_endpoint_identifier_ip chan_pjsip"""
_FOR_THE_LAB = "func_uuid func_uri func_callerid func_cut res_clioriginate"

_PJSIP = """
[loopback]
type = transport
protocol = udp
bind = {address}

[phone]
type = endpoint
context = {context}
allow = !all,ulaw,alaw,g722
use_ptime = yes
dtmf_mode = rfc4733
direct_media = no
media_address = 127.0.0.1
bind_rtp_to_media_address = yes

[phone]
type = identify
endpoint = phone
match = 127.0.0.1
"""
# Single, steady pitches, which a test can tell from speech and from each other.
_INDICATIONS = f"""
[general]
country = lab

[lab]
description = Lab
ringcadence = 1000,1000
ring = {RINGBACK_HZ}
congestion = {CONGESTION_HZ}
"""
# What an admin would have of their own. A person's phone is shown the variables as its number.
_OWN_DIALPLAN = """
[{context}]
include => turnbridge-agents
exten => _[1-3]0X,1,Set(CALLERID(name)=)  ; Asterisk would put a line break into its SIP
 same => n,Dial(PJSIP/phone/sip:${{EXTEN}}-${{AGENT_RESULT}}-${{AGENT_OUT_CALL_BACK}}@{people})
exten => 900,1,Goto(7002,1)
exten => 901,1,Goto(7004,1)
exten => 7100,1,ExecIfTime(00:00-23:59,*,*,*?Set(AGENT_IN_HOURS=Closed))
 same => n,Set(CHANNEL(hangup_handler_push)=report,s,1)
 same => n,Goto(7000,1)
exten => 7101,1,Set(CALLERID(name)=${{URIDECODE({name})}})
 same => n,Goto(7001,1)
exten => 7200,1,Gosub(turnbridge,s,1(florist,{context},100,100,fax))
exten => 7201,1,Gosub(turnbridge,s,1(bakery,{context},199,199,fax))
{more}

[report]
exten => s,1,Log(WARNING,hung up ${{CALLERID(num)}} ${{AGENT_RESULT}}-${{AGENT_OUT_CALL_BACK}})
 same => n,Return()
"""


class Asterisk(LoggedProcess):
    """`printed` is followed as it says, with the stock extensions.conf. `more` is for `CONTEXT`."""

    def __init__(self, folder, printed, people, more="", ami=None):
        modules = next(TREE.glob("usr/lib/*/asterisk/modules"), None)
        if modules is None:
            pytest.fail(f"there is no Asterisk in {TREE}: `make test` unpacks it", pytrace=False)
        self.address = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
        self.sounds = folder / "sounds"
        self.sounds.mkdir()
        (folder / "documentation").symlink_to(TREE / "usr/share/asterisk/documentation")
        for name, hertz in (
            ("music/tune", MUSIC_HZ),
            ("voicemail/default/100/unavail", VOICEMAIL_HZ),
        ):
            (folder / name).parent.mkdir(parents=True)
            soundfile.write(folder / f"{name}.wav", tone(hertz, 2), RATE)
        own = _OWN_DIALPLAN.format(
            context=CONTEXT, people=people, more=more, name=HOSTILE_NAME_IN_A_URL
        )
        manager = "[general]\n"
        manager += f"enabled = yes\nbindaddr = {ami.host}\nport = {ami.port}\n" if ami else ""
        settings = self._settings(folder, modules) | {
            "extensions": (TREE / "etc/asterisk/extensions.conf").read_text() + printed + own,
            "websocket_client": _goes_in("websocket_client.conf", printed),
            "manager": manager + _goes_in("manager.conf", printed),
        }
        for name, text in settings.items():
            (folder / f"{name}.conf").write_text(text)
        # Sid's programs need sid's C library, so its own loader starts them.
        libraries = modules.parents[1]
        loader = next(libraries.glob("ld-linux*"))
        asterisk = [TREE / "usr/sbin/asterisk", "-C", folder / "asterisk.conf"]
        self._program = [loader, "--library-path", libraries, *asterisk]
        super().__init__([*self._program, "-fnvvv"], folder)

    async def command(self, command):
        process = await asyncio.create_subprocess_exec(*self._program, "-rx", command, stdout=-1)
        return (await process.communicate())[0].decode()

    async def move(self, number, extension):
        """As an operator's panel would."""
        channels = await self.command("core show channels concise")
        channel = re.search(rf"^(PJSIP/[^!]*)!(?!.*AppDial).*!{number}!", channels, re.MULTILINE)[1]
        await self.command(f"channel redirect {channel} {CONTEXT},{extension},1")

    def wait_until_ready(self):
        self.wait_for("Asterisk Ready")

    def _settings(self, folder, modules):
        places = ["etc", "varlib", "db", "key", "data", "agi", "cache", "spool", "run", "log"]
        directories = "".join(f"ast{place}dir = {folder}\n" for place in places)
        needed = f"{_FOR_TURNBRIDGE} {_FOR_ANY_SIP_CALL} {_FOR_THE_LAB}".split()
        return {
            "asterisk": f"[directories]\n{directories}astmoddir = {modules}\n"
            f"[options]\nsystemname = {folder.name}\n",
            "modules": "[modules]\n" + "".join(f"load = {name}.so\n" for name in needed),
            "logger": "[logfiles]\nconsole = warning,error,verbose\n",
            "pjsip": _PJSIP.format(address=self.address, context=CONTEXT),
            "rtp": "[general]\nrtpstart = 20000\nrtpend = 25000\nicesupport = no\n",
            "indications": _INDICATIONS,
            "musiconhold": f"[default]\nmode = files\ndirectory = {folder}/music\n",
            "voicemail": "[general]\nformat = wav\n[default]\n100 => 1234,Desk\n",
            "stasis": "",
        }


def _goes_in(file, printed):
    section = re.search(rf"it goes in {file}.*\n.*\n((;   .*\n)+)", printed)
    return section[1].replace(";   ", "") if section else ""
