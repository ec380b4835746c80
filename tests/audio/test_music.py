import numpy as np
import pytest
import soundfile

from bridge import shipped
from bridge.audio import pcm
from bridge.audio.music import read_music


def test_the_shipped_loop_is_never_quiet():
    assert pcm.frame_levels(read_music(shipped.HOLD_MUSIC), 320).min() > 0.01


@pytest.mark.parametrize("name", ["music.wav", "music.flac", "music.ogg", "music.mp3"])
def test_an_admins_file_is_made_mono_and_quiet_and_loses_the_silence_at_its_ends(tmp_path, name):
    tune = np.pad(0.9 * np.sin(np.arange(88200) / 10), 44100)
    soundfile.write(tmp_path / name, np.column_stack([tune, tune]), 44100)
    music = read_music(tmp_path / name)
    assert len(music) / pcm.MODEL_RATE == pytest.approx(2, abs=0.1)
    assert pcm.level(music) == pytest.approx(0.03)


def test_a_file_that_is_no_music_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"cannot read .*gone\.wav: No such file"):
        read_music(tmp_path / "gone.wav")
    (tmp_path / "text.wav").write_text("la la")
    with pytest.raises(ValueError, match="WAV, FLAC, Ogg or MP3"):
        read_music(tmp_path / "text.wav")
    soundfile.write(tmp_path / "silent.wav", np.zeros(16000), 8000)
    with pytest.raises(ValueError, match="at least 1 s of sound"):
        read_music(tmp_path / "silent.wav")
