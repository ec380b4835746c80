import numpy as np
import pytest

from bridge.audio import pcm
from bridge.audio.player import Player
from bridge.audio.tape import Tape
from bridge.commands import Span
from bridge.events import Played


def tone(seconds, level):
    return np.full(round(seconds * 16000), level, np.float32)


def levels(player, frames):
    return [round(float(player.next_frame()[100]), 1) for _ in range(frames)]


@pytest.mark.parametrize("rate", [8000, 16000])
def test_every_frame_is_whole_and_idle_ones_are_silent(rate):
    reports = []
    player = Player(rate, reports.append)
    player.reserve(1)
    player.load(1, tone(0.05, 0.5))
    frames = [player.next_frame() for _ in range(5)]
    assert {len(frame) for frame in frames} == {rate // 50}
    assert [bool(frame.any()) for frame in frames] == [True, True, True, False, False]
    assert reports == [Played(1, 0.0, 0.06), Played(1, 1.0, 0.0)]


def test_clips_play_in_the_order_asked_for_not_the_order_rendered():
    player = Player(16000, lambda _: None)
    player.reserve(1)
    player.reserve(2)
    player.load(2, tone(0.02, 0.2))
    assert levels(player, 3) == [0, 0, 0]
    player.load(1, tone(0.02, 0.1))
    assert [level for level in levels(player, 20) if level] == [0.1, 0.2]


def test_a_filler_goes_ahead_of_a_clip_that_has_not_begun():
    player = Player(16000, lambda _: None)
    player.reserve(1)
    player.reserve(2, first=True)
    player.load(2, tone(0.02, 0.2))
    assert levels(player, 1) == [0.2]


def test_a_pause_is_immediate_and_resuming_repeats_the_word_that_was_cut():
    reports = []
    player = Player(16000, reports.append)
    player.reserve(1)
    player.load(1, np.concatenate([tone(0.48, 0.1), tone(0.02, 0), tone(0.5, 0.2)]))
    levels(player, 35)
    player.pause()
    assert levels(player, 2) == [0, 0]
    assert reports[-1] == Played(1, 0.48, 0.3)
    player.resume()
    assert levels(player, 27) == [0] + [0.2] * 25 + [0]


def test_music_loops_until_speech_is_ready_and_fades_before_it():
    player = Player(16000, lambda _: None)
    player.reserve(1)
    player.start_music(tone(0.05, 0.3))
    player.pause()
    heard = levels(player, 50)
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == (0, 0.3)
    player.load(1, tone(0.04, 0.9))
    assert levels(player, 2) == [0.3, 0.3]
    player.resume()
    assert levels(player, 6) == [0.3, 0.2, 0.1, 0.1, 0.9, 0.9]
    player.stop_music()
    assert not any(levels(player, 30))


def test_the_tape_joins_spans_without_their_long_pauses_after_it_has_wrapped():
    tape = Tape(100)
    for second in range(200):
        tape.append(np.full(100, second, np.float32))
    cut = tape.cut([Span(190.5, 190.7), Span(190.8, 190.85), Span(195.5, 195.6)])
    assert cut.tolist() == [190] * 69 + [195] * 44


def test_codecs_round_trip_and_clip_rather_than_wrap():
    samples = np.array([0, 0.01, -0.5, 1.5], np.float32)
    expected = [0, 0.01, -0.5, 1]
    assert pcm.from_linear(pcm.to_linear(samples)) == pytest.approx(expected, abs=1e-4)
    assert pcm.from_ulaw(pcm.to_ulaw(samples)) == pytest.approx(expected, rel=0.03)
