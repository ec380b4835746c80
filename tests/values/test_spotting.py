from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.values.expected import Expected, Kind
from bridge.values.reading import read
from bridge.values.spotting import spot

DAY = Expected(Kind.DATE, today=date(2026, 3, 4))
TIME = Expected(Kind.TIME, between=("09:00", "17:00"))
NAME, PHONE, EMAIL = Expected(Kind.NAME), Expected(Kind.PHONE), Expected(Kind.EMAIL)
FLAT, REFERENCE = Expected(Kind.CODE), Expected(Kind.DIGITS, length=6)
CALLED = {FLAT: ["apartment"], REFERENCE: ["booking", "reference"]}
CLAUSES = {
    "I'd like a visit on Tuesday": (DAY, "2026-03-10"),
    "at three": (TIME, "15:00"),
    "I'm Sam Jones": (NAME, "Sam Jones"),
    "apartment 12": (FLAT, "12"),
    "my number is 412 555 0199": (PHONE, "4125550199"),
    "my email is sam dot jones at gmail dot com": (EMAIL, "sam.jones@gmail.com"),
    "the reference is 482193": (REFERENCE, "482193"),
}


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(list(CLAUSES)), unique=True), st.sampled_from([", ", ". ", " and "])
)
def test_each_value_is_found_among_any_others_and_none_is_invented(english, said, joint):
    for clause, (expected, value) in CLAUSES.items():
        found = spot(expected, joint.join(said), english, CALLED.get(expected, ()))
        assert found.value == (value if clause in said else "")


@pytest.mark.parametrize(
    ("expected", "words", "value"),
    [
        (REFERENCE, "cancel booking 482193", "482193"),
        (REFERENCE, "booking number four eight two, one nine three, 412 555 0199", "482193"),
        (REFERENCE, "a booking for 2 people", ""),
        (FLAT, "apartment 4B, Tuesday please", "4B"),
        (FLAT, "in my apartment I have a leak", ""),
        (DAY, "actually make it Thursday", "2026-03-05"),
        (DAY, "move my Tuesday visit to Friday", "2026-03-06"),
        (DAY, "It's been leaking since Monday, can you come tomorrow?", "2026-03-05"),
        (DAY, "Tuesday at three, no, four", "2026-03-10"),
        (TIME, "Tuesday at three, no, four", "16:00"),
        (TIME, "tomorrow morning at 9:30", "09:30"),
        (Expected(Kind.TIME), "Friday at three", "03:00"),
        *((DAY, words, "") for words in ("since Monday", "last Tuesday", "yesterday")),
        *((DAY, words, "") for words in ("It broke on Monday", "Monday or Friday", "I may call")),
        *((each, "call me at 4 1 2, 5 5 5, 0 1 9 9", "") for each in (DAY, TIME)),
        (PHONE, "call me at four one two, five five five, oh one double nine", "4125550199"),
        (PHONE, "it's (412) 555-0199", "4125550199"),
        (PHONE, "my account number is 4125550199", ""),
        *((TIME, words, "") for words in ("good morning", "I live at 3 Mill Road", "this morning")),
        *((NAME, words, "") for words in ("this is urgent", "I'm calling", "It's for Tuesday")),
        (NAME, "It's for Priya Patel on Friday", "Priya Patel"),
        (NAME, "Hi, this is Sam. It's Tuesday I want.", "Sam"),
        (EMAIL, "I looked at elmcourt.com", ""),
        (Expected(Kind.AMOUNT), "I paid $12.50 for 3", "12.50 USD"),
        (Expected(Kind.AMOUNT), "I have 3", ""),
        (Expected(Kind.CHOICE, choices=(("a",), ("b",))), "the second one", ""),
    ],
)
def test_spot(english, expected, words, value):
    assert spot(expected, words, english, CALLED.get(expected, ())).value == value


@pytest.mark.parametrize(
    "words",
    [
        "Tuesday at one, and my number is 412 555 0199",
        "412-555-0199, March 10th at 1 p.m., apartment 12",
        "Monday, no, Tuesday at two, sorry, one. Call me on 412 555 0199.",
    ],
)
def test_the_value_that_was_asked_for_survives_the_others(english, words):
    values = [read(expected, words, english).value for expected in (DAY, TIME, PHONE)]
    assert values == ["2026-03-10", "13:00", "4125550199"]
