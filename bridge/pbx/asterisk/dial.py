"""What Asterisk is told to dial, so that a call's audio reaches us in the best form that it has."""

import re
from dataclasses import dataclass, field

from bridge.config import Config
from bridge.errors import ProtocolError
from bridge.pbx.asterisk.agi import AgiSession

AUDIO = "AGENT_AUDIO"  # the variable, or the URL's option, that pairs a WebSocket with its session
NATIVE_FORMAT = "CHANNEL(audionativeformat)"
_WIDEBAND = re.compile(r"\(?(g722|g719|opus|siren|amrwb|evs|(slin|speex|silk)[1-9]\d)")
# The first release of each series whose AudioSocket labels its sample rate.
_LABELS_ITS_RATE = {20: 17, 21: 12, 22: 7, 23: 1}
# A thread that has dialled a WebSocket can no longer play music during a gosub, nor run functions
# such as SHELL(). So the caller's own thread does not.
_WEBSOCKET_DIALLER = "Local/s@turnbridge-websocket"


@dataclass(frozen=True)
class Dial:
    channel: str
    needs: str  # what an admin should check if no audio comes
    variables: dict[str, str] = field(default_factory=dict)
    # Asterisk keeps v() on an object that all calls share, so two such dials at once could swap.
    must_be_alone: bool = False


def dial_for(
    session: AgiSession, native_format: str, audio_id: str, config: Config, audiosocket_port: int
) -> Dial:
    options, is_wide = session.path.options, bool(_WIDEBAND.match(native_format))
    if options.get("audio") != "websocket":
        is_wide = is_wide and audiosocket_takes_wideband(session.version)
        codec = "slin16" if is_wide else config.listen.codec
        address = f"{session.our_host}:{audiosocket_port}"
        needs = f"app_dial, res_audiosocket and chan_audiosocket are loaded, and reach {address}"
        return Dial(f"AudioSocket/{address}/{audio_id}/c({codec})", needs)
    if not config.websocket:
        raise ProtocolError("the dialplan wants a WebSocket: add [websocket] to the configuration")
    codec = "ulaw" if options.get("codec") == "ulaw" else "slin16" if is_wide else "slin"
    is_plain = options.get("control") == "plain"
    pairing = f"v({AUDIO}={audio_id})" if is_plain else "f(json)"
    variables = {
        "_AGENT_WEBSOCKET": f"WebSocket/{config.websocket.connection}/c({codec}){pairing}",
        f"__{AUDIO}": audio_id,
    }
    needs = "chan_websocket is loaded, and websocket_client.conf has the address, password and CA"
    return Dial(_WEBSOCKET_DIALLER, needs, variables, must_be_alone=is_plain)


def audiosocket_takes_wideband(version: str) -> bool:
    """Debian's are like "22.10.1~dfsg". A certified or git version is taken to be too old."""
    release = re.match(r"(\d{1,3})\.(\d{1,3})", version)
    if not release:
        return False
    series, minor = map(int, release.groups())
    return series > max(_LABELS_ITS_RATE) or minor >= _LABELS_ITS_RATE.get(series, 1000)
