import numpy as np

from bridge.audio.reel import MOST_SECONDS, Reel
from bridge.audio.tape import Tape
from bridge.commands import Span

RATE = 100


def recorded(spans):
    """Each sample holds a thousandth of its own time."""
    tape, heard = Tape(RATE), 0
    reel = Reel(tape)
    for span in spans:
        until = round((span.end + 0.1) * RATE)
        tape.append(np.arange(heard, until, dtype=np.float32) / RATE / 1000)
        heard = until
        reel.add(span)
    return reel


def test_long_pauses_are_left_out_and_nothing_is_there_twice():
    reel = recorded([Span(1, 2), Span(2.15, 3), Span(70, 71)])
    times = reel.since(0) * 1000
    assert len(times) == round((2.34 + 1.34) * RATE)
    assert np.all(np.diff(times) >= 0)
    assert reel.since(3).min() * 1000 > 69


def test_only_the_latest_speech_is_kept():
    times = recorded([Span(at, at + 9) for at in range(1, 600, 10)]).since(0) * 1000
    assert MOST_SECONDS - 10 < len(times) / RATE <= MOST_SECONDS
    assert times.max() > 599
