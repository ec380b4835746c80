"""What holds for every kind of value."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.values.expected import Expected, Kind, Progress
from bridge.values.reading import read, spoken
from bridge.values.spotting import spot

NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
WORDS = """oh double hundred thousand twenty first no sorry scratch that * # + , . $ £ - : 0 1 7 19
    31 99 2024 00 31st May Friday tomorrow pm past to point cents Street apartment A x as in plus
    yes @ dot at gmail Sam J-O with a K name is not Mike Dr. \u0663 \u00b2 \u0130 \u2102"""
babble = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12).map(" ".join)
quick = settings(max_examples=40)


def digits(length):
    return st.text("0123456789", min_size=length, max_size=length)


VALUES = [
    (Expected(Kind.YES_NO), st.sampled_from(["yes", "no"])),
    (Expected(Kind.PHONE), digits(10) | digits(7) | digits(10).map("+1{}".format)),
    (Expected(Kind.DIGITS, length=8), digits(8)),
    (Expected(Kind.ZIP), digits(5)),
    (Expected(Kind.CODE), st.from_regex(r"[A-Z0-9]{1,9}", fullmatch=True)),
    (
        Expected(Kind.POSTCODE),
        st.from_regex(r"[A-Z]{1,2}[1-9][0-9A-H]? [0-9][A-NP-Z]{2}", fullmatch=True),
    ),
    *(
        (
            Expected(Kind.DATE, region=region, with_year=True),
            st.dates(date(1900, 1, 1), date(2099, 1, 1)).map(str),
        )
        for region in ("US", "GB")
    ),
    (
        Expected(Kind.DATE, today=date(2026, 3, 4)),
        st.dates(date(2026, 3, 4), date(2028, 1, 1)).map(str),
    ),
    (
        Expected(Kind.EMAIL),
        st.from_regex(
            r"[a-z]{1,6}([._-][a-z]{1,6})?[0-9]{0,3}@(gmail|[a-z]{2,6})\.(com|co\.uk)",
            fullmatch=True,
        ),
    ),
    (
        Expected(Kind.CHOICE, choices=(("tea",), ("iced tea",))),
        st.sampled_from(["tea", "iced tea"]),
    ),
    (Expected(Kind.TIME), st.times().map("{:%H:%M}".format)),
    (Expected(Kind.AMOUNT), st.integers(0, 10**9).map(lambda n: f"{n // 100}.{n % 100:02} USD")),
    (
        Expected(Kind.ADDRESS),
        st.tuples(st.integers(1, 9999), digits(5)).map(
            lambda n: f"{n[0]} Mill Road, Dover, {n[1]}"
        ),
    ),
]


@pytest.mark.parametrize(("expected", "values"), VALUES, ids=[each.kind for each, _ in VALUES])
@quick
@given(data=st.data())
def test_a_read_back_gives_the_value(english, expected, values, data):
    value = data.draw(values)
    reading = read(expected, spoken(expected, value, english), english)
    assert (reading.whole, reading.value) == (True, value)


@pytest.mark.parametrize("kind", Kind)
@quick
@given(words=babble)
def test_any_text_gives_a_reading_that_can_be_answered(english, kind, words):
    reading = read(Expected(kind), words, english, date(2026, 3, 4))
    assert bool(reading.missing) == (reading.progress is Progress.PARTIAL)
    assert not reading.whole or spoken(Expected(kind), reading.value, english)


@given(number=digits(9), data=st.data())
def test_digits_are_complete_at_the_last_however_they_are_written(hear, number, data):
    expected, words = Expected(Kind.DIGITS, length=9), "It's "
    for count, digit in enumerate(number, 1):
        gaps = st.sampled_from([" ", ", ", ". ", "-", " um "])
        words += data.draw(
            st.just(digit)
            | gaps.map(f"{{}}{digit}".format)
            | gaps.map(f"{{}}{NAMES[int(digit)]} ".format)
        )
        assert (
            hear(expected, words) == f"{'COMPLETE' if count == 9 else 'PARTIAL'} {number[:count]}"
        )


@pytest.mark.parametrize("kind", Kind)
@quick
@given(first=babble, then=babble, confirming=st.booleans())
def test_any_text_can_follow_any_value_or_be_searched(english, kind, first, then, confirming):
    expected = Expected(kind, today=date(2026, 3, 4), choices=(("Sam",), ("Street",)))
    earlier = read(expected, first, english)
    confirming = confirming and earlier.whole
    for reading in (
        read(expected, then, english, so_far=earlier.value, confirming=confirming),
        spot(expected, then, english, ["apartment"]),
    ):
        assert not reading.whole or spoken(expected, reading.value, english)


@pytest.mark.parametrize("kind", [kind for kind in Kind if kind is not Kind.TEXT])
def test_an_absurd_length_is_refused(hear, kind):
    assert hear(Expected(kind), "1 " * 100_000) == "INVALID"


@pytest.mark.parametrize(
    ("expected", "words", "question"),
    [
        (Expected(Kind.PHONE), "617", "What is the rest of the number?"),
        (Expected(Kind.DATE, with_year=True), "June 2nd", "And the year?"),
        (Expected(Kind.DATE), "in June", "And which day?"),
        (Expected(Kind.TIME), "6:15", "Is that A-M or P-M?"),
        (Expected(Kind.ADDRESS), "Mill Road", "And the house number?"),
    ],
)
def test_the_missing_part_is_asked_for(english, expected, words, question):
    assert read(expected, words, english).missing == question


def test_a_phone_number_is_read_back_in_its_groups(english):
    said = spoken(Expected(Kind.PHONE), "6175550142", english)
    assert said == "six one seven, five five five, zero one four two"
