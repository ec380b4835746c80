import pytest

from bridge.values.expected import Expected, Kind


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("It was $1,204.75.", "COMPLETE 1204.75 USD"),
        ("forty dollars and five cents", "COMPLETE 40.05 USD"),
        ("nine ninety-nine", "POSSIBLE 9.99 USD"),
        ("two fifty dollars", "POSSIBLE 250.00 USD"),
        ("one and a half million", "POSSIBLE 1500000.00 USD"),
        ("30, sorry, 40 euros", "POSSIBLE 40.00 EUR"),
        ("2 5 0 #", "COMPLETE 250.00 USD"),
        ("forty dollars and", "PARTIAL 40.00 USD"),
        ("$1.234", "INVALID"),
        ("I have 2 questions", "NONE"),
    ],
)
def test_amount(hear, words, heard):
    assert hear(Expected(Kind.AMOUNT), words) == heard
