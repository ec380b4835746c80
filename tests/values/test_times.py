import pytest

from bridge.values.expected import Expected, Kind


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("At 6.45 p.m.", "COMPLETE 18:45"),
        ("six oh five in the morning", "COMPLETE 06:05"),
        ("quarter to twelve in the morning", "COMPLETE 11:45"),
        ("ten to midnight", "COMPLETE 23:50"),
        ("half past noon", "COMPLETE 12:30"),
        ("18:45", "COMPLETE 18:45"),
        ("1 0 1 5", "COMPLETE 10:15"),
        ("6 pm, no, 7", "COMPLETE 19:00"),
        ("June 2nd, 2026 at 6 pm for 4 people", "COMPLETE 18:00"),
        ("not 10 p.m., I meant 10 a.m.", "COMPLETE 10:00"),
        ("5:30 PM, not AM", "COMPLETE 17:30"),
        ("six fifteen", "PARTIAL 06:15"),
        ("six fifteen. P.M.", "COMPLETE 18:15"),
        ("quarter past", "PARTIAL"),
        ("6:75 pm", "INVALID"),
        ("Good morning, I am not sure", "NONE"),
    ],
)
def test_time(hear, words, heard):
    assert hear(Expected(Kind.TIME), words) == heard


@pytest.mark.parametrize(
    ("between", "words", "heard"),
    [
        (("09:00", "17:00"), "three", "COMPLETE 15:00"),
        (("09:00", "17:00"), "at half past nine", "COMPLETE 09:30"),
        (("09:00", "17:00"), "not at three, at four", "COMPLETE 16:00"),
        (("09:00", "17:00"), "3 am", "COMPLETE 03:00"),
        (("09:00", "17:00"), "at seven", "PARTIAL 07:00"),
        (("08:00", "21:00"), "at eight", "PARTIAL 08:00"),
        (("18:00", "02:00"), "at one", "COMPLETE 01:00"),
    ],
)
def test_the_hours_settle_the_half_of_the_day_if_only_one_fits(hear, between, words, heard):
    assert hear(Expected(Kind.TIME, between=between), words) == heard
