from datetime import date

import pytest

from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind

DAY = Expected(Kind.DATE, today=date(2026, 3, 4))
BIRTH = Expected(Kind.DATE, with_year=True, today=date(2026, 3, 4))
TIME, NAME, PHONE, EMAIL, ADDRESS, AMOUNT = (
    Expected(Kind[kind]) for kind in ("TIME", "NAME", "PHONE", "EMAIL", "ADDRESS", "AMOUNT")
)
SIZE = Expected(Kind.CHOICE, choices=(("small",), ("large",)))


@pytest.mark.parametrize(
    ("expected", "first", "then", "value"),
    [
        (DAY, "April", "the 14th", "2026-04-14"),
        (DAY, "the 2nd of", "June", "2026-06-02"),
        (DAY, "Tuesday the 19th", "Tuesday", "2026-03-17"),
        (BIRTH, "June 2nd", "nineteen eighty-four", "1984-06-02"),
        (TIME, "at three", "PM", "15:00"),
        (TIME, "in the morning", "nine", "09:00"),
        (ADDRESS, "Mill Road", "It's number 42", "42 Mill Road"),
        (ADDRESS, "42", "Mill Road", "42 Mill Road"),
        (AMOUNT, "twelve pounds and", "fifty pence", "12.50 GBP"),
        (NAME, "Sam Jones, J-O", "A-N-S", "Sam Joans"),
        (EMAIL, "sam dot jones", "at gmail dot com", "sam.jones@gmail.com"),
        (EMAIL, "sam at", "acme dot org", "sam@acme.org"),
        (PHONE, "412 555", "0199", "4125550199"),
    ],
)
def test_a_part_is_continued(english, expected, first, then, value):
    part = Question("", expected).value_in(first, english)
    reading = Question("", expected, part.value).value_in(then, english)
    assert (part.whole, reading.whole, reading.value) == (False, True, value)


CORRECTIONS = [
    (DAY, "2026-03-14", "No, the 15th", "2026-03-15"),
    (DAY, "2026-03-14", "No, the 2nd", "2026-04-02"),
    (DAY, "2026-03-14", "No, January", "2027-01-14"),
    (DAY, "2026-03-24", "No, Wednesday", "2026-03-25"),
    (DAY, "2026-03-06", "No, next Friday", "2026-03-13"),
    (BIRTH, "1984-06-02", "No, 85", "1985-06-02"),
    (TIME, "15:00", "No, four thirty", "16:30"),
    (TIME, "21:00", "No, in the morning", "09:00"),
    (NAME, "Sam Jones", "No, it's J-O-A-N-S", "Sam Joans"),
    (NAME, "Sam Jones", "No, Pam", "Pam Jones"),
    (NAME, "Sam Jones", "No, my last name is Brown", "Sam Brown"),
    (NAME, "Sam Smith", "No, with a Y", "Sam Smyth"),
    (PHONE, "4125550199", "No, the area code is 413", "4135550199"),
    (PHONE, "+14125550199", "No, the area code is 413", "+14135550199"),
    (PHONE, "5550199", "The area code is 413", "4135550199"),
    (PHONE, "4125550199", "it ends in 98", "4125550198"),
    (PHONE, "4125550199", "the last digit is 8", "4125550198"),
    (PHONE, "4125550199", "No, the last four are 0288", "4125550288"),
    (PHONE, "4125550199", "No, 556, not 555", "4125560199"),
    (PHONE, "", "No, use 617 555 0142", "6175550142"),
    (EMAIL, "sam@gmail.com", "no, at outlook dot com", "sam@outlook.com"),
    (EMAIL, "sam@acme.com", "No, dot org", "sam@acme.org"),
    (EMAIL, "sam.jones@acme.com", "No, it's J-O-A-N-S", "sam.joans@acme.com"),
    (ADDRESS, "42 Mill Road", "No, 44", "44 Mill Road"),
    (SIZE, "small", "No, the other one", "large"),
]


@pytest.mark.parametrize(("expected", "so_far", "words", "value"), CORRECTIONS)
def test_a_read_back_is_corrected(english, expected, so_far, words, value):
    reading = Question("", expected, so_far, confirming=True).value_in(words, english)
    assert (reading.whole, reading.value) == (True, value)


@pytest.mark.parametrize("words", ["Yes.", "No.", "No, that's wrong.", "Why do you ask?", "[2]"])
def test_other_talk_does_not_give_the_old_value_again(english, words):
    for expected, so_far, *_ in CORRECTIONS:
        assert not Question("", expected, so_far, confirming=True).value_in(words, english).whole


def test_text_is_neither_read_nor_a_yes_or_no(english):
    question = Question("", Expected(Kind.TEXT))
    assert not question.wants_dictation
    assert not question.wants_yes_or_no
    assert not question.value_in("412 555 0199", english).value
