import pytest

from bridge.values.expected import Expected, Kind

YES_NO = Expected(Kind.YES_NO)


@pytest.mark.parametrize("words", ["Yes, that's right.", "Correct.", "Um, yeah, thanks.", "It is."])
def test_yes(hear, words):
    assert hear(YES_NO, words) == "COMPLETE yes"


@pytest.mark.parametrize(
    "words", ["No, it isn't.", "That's wrong.", "Not quite.", "Of course not.", "No, it's 44."]
)
def test_no(hear, words):
    assert hear(YES_NO, words) == "COMPLETE no"


@pytest.mark.parametrize(
    "words",
    [
        "Yes, but the last digit is four.",
        "Yeah, no.",
        "No, wait, yes.",
        "I don't know.",
        "No problem.",
        "Is it?",
        "Right?",
        "Yes, I think so.",
        "I am not.",
        "Yes, sorry...",
        "I would...",
        "Do",
        "Thank you.",
        "Sorry.",
        "3",
    ],
)
def test_a_doubtful_answer_is_neither(hear, words):
    assert hear(YES_NO, words) == "NONE"
