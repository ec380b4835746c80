import pytest

from bridge.values.expected import Expected, Kind
from bridge.values.reading import read

TRADES = Expected(
    Kind.CHOICE,
    choices=(("plumbing", "leak", "water"), ("heating", "no hot water"), ("electrical", "power")),
)


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("I think something's leaking.", "COMPLETE plumbing"),
        ("We have no hot water.", "COMPLETE heating"),
        ("It's not the heating, it's the power.", "COMPLETE electrical"),
        ("Heating, not plumbing.", "COMPLETE heating"),
        ("Plumbing. No, sorry, heating.", "COMPLETE heating"),
        ("Not plumbing.", "NONE"),
        ("[2]", "COMPLETE heating"),
        ("[2] [#]", "COMPLETE heating"),
        ("[7]", "INVALID"),
        ("The second one.", "COMPLETE heating"),
        ("Number three, please", "COMPLETE electrical"),
        ("Not the first one, the last one.", "COMPLETE electrical"),
        ("Give me a second.", "NONE"),
        ("Plumbing and heating.", "PARTIAL"),
    ],
)
def test_choice(hear, words, heard):
    assert hear(TRADES, words) == heard


def test_two_matches_are_asked_about(english):
    reading = read(TRADES, "A leak and the power", english)
    assert reading.missing == "Which one: plumbing, or electrical?"
