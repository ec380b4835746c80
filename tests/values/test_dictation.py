import pytest

from bridge.values.expected import Expected, Kind


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("617-555-0142.", "COMPLETE 6175550142"),
        ("My number is 6 1 7, 5 5 5. 0142, thanks.", "COMPLETE 6175550142"),
        ("Oh, it's six one seven triple five oh one forty-two", "COMPLETE 6175550142"),
        ("one eight hundred five five five oh one four two", "COMPLETE 18005550142"),
        ("555-O142", "POSSIBLE 5550142"),
        ("617 555", "PARTIAL 617555"),
        ("617 555 0142 9", "INVALID"),
        ("No, it's 617 555 0142", "COMPLETE 6175550142"),
        ("617 555 0142, that's one I use at work", "COMPLETE 6175550142"),
        ("617 555 0142 extension 12", "COMPLETE 6175550142"),
        ("617 555 0142 is the one", "COMPLETE 6175550142"),
        ("I have 2 phones, so use 617 555 0142", "COMPLETE 6175550142"),
        ("617, um, 617 555 0142", "COMPLETE 6175550142"),
        ("617 556, no, sorry, 555 0142", "COMPLETE 6175550142"),
        ("617 556 0142, sorry, 555", "COMPLETE 6175550142"),
        ("617 555 0143, I mean two", "COMPLETE 6175550142"),
        ("617 444, scratch that, 555 0142", "COMPLETE 6175550142"),
        ("617 555 0142, no, 202 555 0177", "COMPLETE 2025550177"),
        ("617 555 0142, no wait", "PARTIAL 6175550142"),
        ("617 double", "PARTIAL 617"),
        ("617 5, let me start again", "PARTIAL"),
        ("it is 617 5 5 5 0 1 4 2", "COMPLETE 6175550142"),
        ("5 5 5 0 1 4 2 #", "COMPLETE 5550142"),
        ("5 5 5 #", "INVALID"),
        ("9 9 * 5 5", "PARTIAL 55"),
        ("plus four four oh seven seven double oh nine hundred, 123", "COMPLETE +447700900123"),
        ("yes", "NONE"),
        ("Is that the one with 10 digits?", "NONE"),
        ("Oh, one second", "NONE"),
        ("What do you need it for?", "NONE"),
    ],
)
def test_phone(hear, words, heard):
    assert hear(Expected(Kind.PHONE), words) == heard


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("oh seven seven double oh, 900123", "COMPLETE 07700900123"),
        ("07700", "PARTIAL 07700"),
    ],
)
def test_british_phone(hear, words, heard):
    assert hear(Expected(Kind.PHONE, region="GB"), words) == heard


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("$60,614", "COMPLETE 60614"),
        ("606.14", "COMPLETE 60614"),
        ("6 0 6 won 4", "COMPLETE 60614"),
        ("six oh six one for.", "COMPLETE 60614"),
        ("oh two one three nine", "COMPLETE 02139"),
        ("oh six oh six one four", "COMPLETE 60614"),
        ("60614-1234", "COMPLETE 60614"),
        ("60614, that's 60614", "COMPLETE 60614"),
        ("60615, no, sorry, four", "COMPLETE 60614"),
        ("60614, not 60615", "COMPLETE 60614"),
        ("606", "PARTIAL 606"),
    ],
)
def test_zip(hear, words, heard):
    assert hear(Expected(Kind.ZIP), words) == heard


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("D as in boy, 7, M for mother.", "POSSIBLE B7M"),
        ("I think it's KX42", "POSSIBLE KX42"),
        ("tango double u, zed, ninety-one", "POSSIBLE TUUZ91"),
        ("A, B, no, sorry, D, 4", "POSSIBLE AD4"),
        ("x-ray 5 #", "COMPLETE X5"),
        ("OK, I have a question", "NONE"),
    ],
)
def test_code(hear, words, heard):
    assert hear(Expected(Kind.CODE), words) == heard


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("It's LS6 2qt.", "COMPLETE LS6 2QT"),
        ("m one oh a b", "COMPLETE M1 0AB"),
        ("0 X 1 2 J D", "COMPLETE OX1 2JD"),
        ("November 1 2 8 Alpha Zulu", "COMPLETE N12 8AZ"),
        ("EC1A 1", "PARTIAL EC1A1"),
        ("1 2 3", "INVALID"),
    ],
)
def test_postcode(hear, words, heard):
    assert hear(Expected(Kind.POSTCODE), words) == heard
