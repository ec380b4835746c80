import subprocess
import sys

import pytest

from bridge.decisions.excerpt import MOST_WORDS, excerpt
from bridge.decisions.wording import by_words_alone


@pytest.mark.parametrize(
    ("words", "danger"),
    [
        ("I can smell gas.", 1),
        ("no there's a fire", 1),
        ("It won't stop bleeding.", 1),
        ("I don't know if it's an emergency", 1),
        ("It's not an emergency, but he isn't breathing.", 1),
        ("the pipe burst last week and now it's flooding again", 1),
        ("There's no gas smell.", 0),
        ("I don't think it's a gas leak.", 0),
        ("What do I do if there's a fire?", 0),
        ("We had a gas leak last year.", 0),
        ("There's a fire drill on Monday.", 0),
        ("", 0),
    ],
)
def test_danger_by_words_alone(english, words, danger):
    assert by_words_alone(words, english).danger == danger


@pytest.mark.parametrize(
    ("words", "recording"),
    [
        ("Press 1 to speak to an agent.", 1),
        ("For sales, press two.", 1),
        ("Please leave a message after the tone.", 1),
        ("Do I press one to speak to her?", 0),
        ("I'd like to leave a message.", 0),
    ],
)
def test_a_recording_by_words_alone(english, words, recording):
    assert by_words_alone(words, english).recording == recording


def test_neither_the_patterns_nor_the_command_load_a_model_library():
    imports = "import sys, bridge.decisions.wording, bridge.cli.decisions"
    code = f"{imports}; print('ctranslate2' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_an_excerpt_keeps_the_opening_the_alarm_and_the_end(english):
    kept = excerpt(f"Hello {'and so ' * 50}I smell gas, {'and so ' * 50}goodbye", english)
    assert len(kept.split()) == MOST_WORDS
    assert kept.startswith("Hello")
    assert "I smell gas," in kept
    assert kept.endswith("goodbye")
