"""A real FreeSWITCH from the PATH, with a configuration that keeps it on loopback."""

import asyncio
import re
import shutil
import socket

import soundfile

from lab.hearing import RATE, tone
from lab.numbers import HOSTILE_NAME_IN_A_URL, MUSIC_HZ, RINGBACK_HZ, VOICEMAIL_HZ
from lab.processes import LoggedProcess, free_port

IS_INSTALLED = bool(shutil.which("freeswitch"))

# What docs/freeswitch.md says that the dialplan needs, and then what any SIP call does.
_MODULES = """event_socket commands dptools loopback tone_stream voicemail
    console dialplan_xml sndfile spandsp opus sofia"""

_CONFIGURATION = """<document type="freeswitch/xml">
<X-PRE-PROCESS cmd="set" data="domain=lab"/>
<X-PRE-PROCESS cmd="set" data="ringback=%(4000,0,{ringback})"/>
<X-PRE-PROCESS cmd="set" data="hold_music=tone_stream://%(2000,0,{music});loops=-1"/>
<X-PRE-PROCESS cmd="set" data="voicemail_greeting_path={folder}/voicemail.wav"/>
<section name="configuration">
  <configuration name="switch.conf"><settings>
    <param name="rtp-start-port" value="26000"/>
    <param name="rtp-end-port" value="30000"/>
    <param name="sessions-per-second" value="200"/>
  </settings></configuration>
  <configuration name="modules.conf"><modules>{modules}</modules></configuration>
  <configuration name="console.conf">
    <mappings><map name="all" value="console,info,notice,warning,err,crit,alert"/></mappings>
    <settings><param name="loglevel" value="info"/><param name="uuid" value="true"/></settings>
  </configuration>
  <configuration name="event_socket.conf"><settings>
    <param name="listen-ip" value="127.0.0.1"/>
    <param name="listen-port" value="{control_port}"/>
    <param name="password" value="lab"/>
  </settings></configuration>
  <configuration name="voicemail.conf">
    <profiles><profile name="default"/></profiles>
  </configuration>
  <configuration name="opus.conf">
    <settings><param name="mono" value="1"/></settings>
  </configuration>
  <configuration name="sofia.conf"><profiles><profile name="lab"><settings>
    <param name="sip-ip" value="127.0.0.1"/>
    <param name="rtp-ip" value="127.0.0.1"/>
    <param name="sip-port" value="{sip_port}"/>
    <param name="auth-calls" value="false"/>
    <param name="dialplan" value="XML"/>
    <param name="context" value="default"/>
    <param name="inbound-codec-prefs" value="PCMU,PCMA,G722,OPUS"/>
    <param name="inbound-late-negotiation" value="true"/>
    <param name="outbound-codec-prefs" value="PCMU"/>
    <param name="rtp-timer-name" value="soft"/>
  </settings></profile></profiles></configuration>
</section>
<section name="directory">
  <domain name="lab"><users><user id="100"/></users></domain>
</section>
<section name="dialplan"><context name="default">
  <extension name="people">
    <condition field="destination_number" expression="^[1-3]0\\d$">
      <action application="set" data="hangup_after_bridge=true"/>
      <action application="bridge" data="{{absolute_codec_string=PCMU}}sofia/lab/{shown}@{people}"/>
    </condition>
  </extension>
  {own}
  <X-PRE-PROCESS cmd="include" data="default/*.xml"/>
</context></section>
</document>
"""
_OWN_EXTENSIONS = {
    "900": [("transfer", "7002")],
    "901": [("transfer", "7004")],
    "7100": [
        ("set", "AGENT_IN_HOURS=Closed"),
        ("set", "api_hangup_hook=log WARNING hung up ${caller_id_number} "
            r"\\\${AGENT_RESULT}-\\\${AGENT_OUT_CALL_BACK}"),
        ("transfer", "7000"),
    ],
    "7101": [
        ("set_profile_var", f"caller_id_name=${{url_decode({HOSTILE_NAME_IN_A_URL})}}"),
        ("transfer", "7001"),
    ],
}  # fmt: skip


class FreeSwitch(LoggedProcess):
    """`printed` is saved where it says. `more` has further extensions, each a list of actions."""

    def __init__(self, folder, printed, people, more=None):
        sip_port, self.control_port = free_port(socket.SOCK_DGRAM), free_port()
        self.address = f"127.0.0.1:{sip_port}"
        soundfile.write(folder / "voicemail.wav", tone(VOICEMAIL_HZ, 2), RATE)
        (folder / "default").mkdir()
        (folder / "default/00_turnbridge.xml").write_text(printed)
        (folder / "freeswitch.xml").write_text(
            _CONFIGURATION.format(
                folder=folder,
                modules="".join(f'<load module="mod_{name}"/>' for name in _MODULES.split()),
                ringback=RINGBACK_HZ,
                music=MUSIC_HZ,
                control_port=self.control_port,
                sip_port=sip_port,
                people=people,
                shown="${destination_number}-${AGENT_RESULT}-${AGENT_OUT_CALL_BACK}",
                own="".join(map(_extension, (_OWN_EXTENSIONS | (more or {})).items())),
            )
        )
        places = [
            part
            for place in ("conf", "log", "db", "run", "storage")
            for part in (f"-{place}", folder)
        ]
        flags = ["-nf", "-nonat", "-nonatmap", "-nocal", "-nort", "-np"]
        super().__init__(["stdbuf", "-oL", "freeswitch", *flags, *places], folder)

    def wait_until_ready(self):
        self.wait_for("FreeSWITCH Started")

    async def move(self, number, extension):
        """As an operator's panel would."""
        channel = re.search(rf"New Channel sofia/lab/{number}@.* \[(.*)]", self.log)[1]
        reader, writer = await asyncio.open_connection("127.0.0.1", self.control_port)
        command = f"uuid_broadcast {channel} 'transfer::{extension} XML default' aleg"
        writer.write(f"auth lab\n\napi {command}\n\nexit\n\n".encode())
        await reader.read()
        writer.close()

    def close(self):
        self.kill()  # it takes seconds to stop by itself


def _extension(number_and_actions):
    number, actions = number_and_actions
    rows = "".join(f'<action application="{name}" data="{data}"/>' for name, data in actions)
    condition = f'<condition field="destination_number" expression="^{number}$">{rows}</condition>'
    return f'<extension name="{number}">{condition}</extension>\n'
