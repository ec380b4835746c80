import pytest

from bridge.values.expected import Expected, Kind


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("I live at forty-two Mill Road.", "POSSIBLE 42 Mill Road"),
        ("42 Mill Road, Dover, 1 9 9 0 1", "COMPLETE 42 Mill Road, Dover, 19901"),
        ("42 Mill Road, no, 44", "POSSIBLE 44 Mill Road"),
        ("42 Mill Road, sorry, Lane", "POSSIBLE 42 Mill Lane"),
        ("42 Mill Road, I mean Hill", "POSSIBLE 42 Hill Road"),
        ("P.O. Box 9", "POSSIBLE PO Box 9"),
        ("42 Mill", "PARTIAL 42 Mill"),
        ("42 Mill Road, apartment", "PARTIAL 42 Mill Road, apartment"),
        ("Mill Road", "PARTIAL Mill Road"),
        ("Why do you ask?", "NONE"),
    ],
)
def test_address(hear, words, heard):
    assert hear(Expected(Kind.ADDRESS), words) == heard
