from datetime import date

import pytest

from bridge.values.expected import Expected, Kind
from bridge.values.reading import read, spoken


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("June 2nd, 1984.", "COMPLETE 1984-06-02"),
        ("the second of June nineteen oh four", "COMPLETE 1904-06-02"),
        ("June second nineteen eighty", "POSSIBLE 1980-06-02"),
        ("6, 2, 84", "COMPLETE 1984-06-02"),
        ("102584", "COMPLETE 1984-10-25"),
        ("25-10-84", "COMPLETE 1984-10-25"),
        ("1984-06-02", "COMPLETE 1984-06-02"),
        ("0 6 0 2 1 9", "PARTIAL --06-02"),
        ("0 6 0 2 1 9 8 4", "COMPLETE 1984-06-02"),
        ("June 2nd", "PARTIAL --06-02"),
        ("June 2nd, and I was born in 1984", "COMPLETE 1984-06-02"),
        ("June 2nd, no, the 3rd, 1984", "COMPLETE 1984-06-03"),
        ("June 2nd 1984, sorry, July", "COMPLETE 1984-07-02"),
        ("June 2nd 1984, sorry", "PARTIAL"),
        ("February 29th 1983", "INVALID"),
        ("31 February", "INVALID"),
        ("May I ask why?", "NONE"),
    ],
)
def test_birth(hear, words, heard):
    assert hear(Expected(Kind.DATE, with_year=True), words) == heard


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("05/06", "COMPLETE 2026-06-05"),
        ("January 9 at 7 pm for 4 people", "COMPLETE 2027-01-09"),
        ("the day after tomorrow", "COMPLETE 2026-03-06"),
        ("Friday next week", "COMPLETE 2026-03-13"),
        ("Monday, no, Tuesday", "COMPLETE 2026-03-10"),
        ("in two weeks", "COMPLETE 2026-03-18"),
        ("the 2nd", "POSSIBLE 2026-04-02"),
        ("the 2nd of", "PARTIAL ---02"),
        ("I have 2 questions", "NONE"),
    ],
)
def test_appointment(hear, words, heard):
    assert hear(Expected(Kind.DATE, region="GB"), words) == heard


@pytest.mark.parametrize(
    "words",
    [
        "Tuesday. Actually, Friday.",
        "not Tuesday, Friday",
        "Friday, not Tuesday",
        "Friday instead of Tuesday",
        "move it from Tuesday to Friday",
        "I can't do Tuesday, how about Friday?",
        "Friday. Tuesday is no good.",
        "Friday, it's been leaking since Monday",
        "Why not Friday the 6th?",
        "Not the 5th, the 6th, a Friday",
    ],
)
def test_a_day_that_is_turned_down_is_not_taken(hear, words):
    assert hear(Expected(Kind.DATE), words) == "COMPLETE 2026-03-06"


def test_a_weekday_that_does_not_fit_the_number_is_asked_about(english):
    reading = read(Expected(Kind.DATE, today=date(2026, 3, 4)), "Tuesday the 12th", english)
    assert not reading.whole
    assert reading.missing == "March twelfth is a Thursday. Which day do you mean?"


def test_a_coming_date_is_said_with_its_weekday_and_no_year(english):
    expected = Expected(Kind.DATE, today=date(2026, 12, 30))
    assert spoken(expected, "2027-01-06", english) == "Wednesday, January sixth"
    assert spoken(expected, "2028-01-06", english) == "January sixth, twenty twenty-eight"
