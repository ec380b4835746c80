"""A call's recording, made small enough to live inside a page."""

from io import BytesIO

import soundfile
import soxr

_RATES = (8000, 16000)
_COMPRESSION = 0.7  # of libsndfile's 0 to 1. At a variable bit rate, silence costs little.


def to_mp3(wav: bytes) -> bytes:
    """MP3, as every browser plays it. Empty for a call that has no sound."""
    if not wav:
        return b""
    samples, rate = soundfile.read(BytesIO(wav), dtype="float32", always_2d=True)
    if not len(samples):
        return b""
    if rate not in _RATES:
        samples, rate = soxr.resample(samples, rate, _RATES[-1]), _RATES[-1]
    mp3 = BytesIO()
    soundfile.write(
        mp3, samples, rate, format="MP3", bitrate_mode="VARIABLE", compression_level=_COMPRESSION
    )
    return mp3.getvalue()
