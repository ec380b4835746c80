"""Whether a call is worth carrying at 16 kHz, and whether this Asterisk's AudioSocket can."""

import re

NATIVE_FORMAT = "CHANNEL(audionativeformat)"
_WIDEBAND = re.compile(r"\(?(g722|g719|opus|siren|amrwb|evs|(slin|speex|silk)[1-9]\d)")
# The first release of each series whose AudioSocket labels its sample rate.
_LABELS_ITS_RATE = {20: 17, 21: 12, 22: 7, 23: 1}


def is_wideband(native_format: str) -> bool:
    return bool(_WIDEBAND.match(native_format))


def audiosocket_takes_wideband(version: str) -> bool:
    """Debian's are like "22.10.1~dfsg". A certified or git version is taken to be too old."""
    release = re.match(r"(\d{1,3})\.(\d{1,3})", version)
    if not release:
        return False
    series, minor = map(int, release.groups())
    return series > max(_LABELS_ITS_RATE) or minor >= _LABELS_ITS_RATE.get(series, 1000)
