"""A real Asterisk on loopback, run from the tree that `make test` unpacks."""

import socket
from pathlib import Path

import pytest
from serve_process import LoggedProcess

TREE = Path(__file__).parents[2] / ".cache" / "asterisk"
CONTEXT = "callers"
RINGBACK_HZ = 425
CONGESTION_HZ = 620

# What docs/asterisk.md says that the dialplan needs, so that the tests prove the list complete.
_FOR_TURNBRIDGE = """res_speech res_agi res_audiosocket chan_audiosocket app_dial app_stack
    app_playback app_verbose func_dialplan format_wav"""
_FOR_ANY_SIP_CALL = """pbx_config bridge_simple codec_ulaw codec_resample res_timing_timerfd
    res_sorcery_astdb res_sorcery_config res_sorcery_memory res_rtp_asterisk res_pjproject res_pjsip
    res_pjsip_session res_pjsip_pubsub res_pjsip_sdp_rtp res_pjsip_caller_id
    res_pjsip_endpoint_identifier_ip chan_pjsip"""
_FOR_THE_BARE_DIALPLAN = "func_uuid"

_PJSIP = """
[loopback]
type = transport
protocol = udp
bind = {address}

[phone]
type = endpoint
context = {context}
allow = !all,ulaw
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


def free_port(kind: socket.SocketKind) -> int:
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Pbx(LoggedProcess):
    """`dialplan` is pasted at the end of Asterisk's stock extensions.conf."""

    def __init__(self, folder: Path, dialplan: str) -> None:
        modules = next(TREE.glob("usr/lib/*/asterisk/modules"), None)
        if modules is None:
            pytest.fail(f"there is no Asterisk in {TREE}: `make test` unpacks it", pytrace=False)
        self.address = f"127.0.0.1:{free_port(socket.SOCK_DGRAM)}"
        self.sounds = folder / "sounds"
        self.sounds.mkdir()
        (folder / "documentation").symlink_to(TREE / "usr/share/asterisk/documentation")
        for name, text in self._settings(folder, modules, dialplan).items():
            (folder / f"{name}.conf").write_text(text)
        # Sid's programs need sid's C library, so its own loader starts them.
        libraries = modules.parents[1]
        loader = next(libraries.glob("ld-linux*"))
        asterisk = [TREE / "usr/sbin/asterisk", "-fnvvv", "-C", folder / "asterisk.conf"]
        super().__init__([loader, "--library-path", libraries, *asterisk], folder)

    def _settings(self, folder: Path, modules: Path, dialplan: str) -> dict[str, str]:
        places = ["etc", "varlib", "db", "key", "data", "agi", "cache", "spool", "run", "log"]
        directories = "".join(f"ast{place}dir = {folder}\n" for place in places)
        needed = f"{_FOR_TURNBRIDGE} {_FOR_ANY_SIP_CALL} {_FOR_THE_BARE_DIALPLAN}".split()
        return {
            "asterisk": f"[directories]\n{directories}astmoddir = {modules}\n",
            "modules": "[modules]\n" + "".join(f"require = {name}.so\n" for name in needed),
            "logger": "[logfiles]\nconsole = warning,error,verbose,dtmf\n",
            "pjsip": _PJSIP.format(address=self.address, context=CONTEXT),
            "rtp": "[general]\nrtpstart = 20000\nrtpend = 30000\nicesupport = no\n",
            "indications": _INDICATIONS,
            "stasis": "",
            "extensions": (TREE / "etc/asterisk/extensions.conf").read_text() + dialplan,
        }
