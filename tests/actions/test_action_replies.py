import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.actions.definition import Result
from bridge.actions.replies import result_of
from bridge.errors import ActionError
from bridge.values.expected import Expected, Kind
from bridge.values.reading import spoken

PLAIN = (Kind.NAME, Kind.EMAIL, Kind.CHOICE, Kind.TEXT)
GOOD = [
    (Kind.YES_NO, False, "no"),
    (Kind.PHONE, "+1 (412) 555-0123", "+14125550123"),
    (Kind.DIGITS, 123456, "123456"),
    (Kind.DIGITS, "012 345", "012345"),
    (Kind.ZIP, "15213-1234", "15213"),
    (Kind.POSTCODE, "sw1a1aa", "SW1A 1AA"),
    (Kind.CODE, "ab-12c3", "AB12C3"),
    (Kind.DATE, "2030-03-05", "2030-03-05"),
    (Kind.TIME, "14:30:00", "14:30"),
    (Kind.AMOUNT, 12.5, "12.50"),
    (Kind.AMOUNT, 0, "0.00"),
    (Kind.AMOUNT, "7 EUR", "7.00 EUR"),
    (Kind.ADDRESS, "12 Elm St\n15213", "12 Elm St 15213"),
    (Kind.CHOICE, "RED", "red"),
    (Kind.TEXT, " a\x00b\u202e\r\nc ", "ab c"),
]
BAD = {
    Kind.YES_NO: [1, "maybe"],
    Kind.PHONE: [4125550123, "555", "+", "call me"],
    Kind.DIGITS: [True, 12345, -123456, 123.456, "١٢٣٤٥٦"],
    Kind.DATE: ["2030-02-30", "20300305", "2030-03-05T23:00:00Z"],
    Kind.TIME: ["24:00", "14:30+02:00", "2 pm"],
    Kind.AMOUNT: [-1, 0.001, 1e30, float("nan"), "$5"],
    Kind.CHOICE: ["green"],
    Kind.TEXT: [7, ["a"], "\x00", "a" * 1001, None, ""],
}


def expected(kind):
    return Expected(kind, 6, choices=(("red", "crimson"), ("blue",)))


@pytest.fixture(scope="module")
def check(asking):
    def check(reply, kind=None, status=200):
        table = {"returns": ("it",), "kinds": {"it": expected(kind)}} if kind else {}
        request = asking(python="a:b", outcomes=("ok", "taken"), **table)
        return result_of(json.dumps(reply).encode(), request, status)

    return check


@pytest.mark.parametrize(("kind", "value", "canonical"), GOOD)
def test_a_value_becomes_canonical(check, kind, value, canonical):
    assert check({"it": value, "other": 1}, kind) == Result("ok", {"it": canonical})


@pytest.mark.parametrize(("kind", "value"), [(k, v) for k, values in BAD.items() for v in values])
def test_a_wrong_value_is_refused(check, kind, value):
    with pytest.raises(ActionError, match=r"reply's it is not|lacks it"):
        check({"it": value}, kind)


def test_another_outcome_needs_no_values(check):
    assert check({"outcome": "taken", "it": None}, Kind.DATE) == Result("taken", {})


def test_saying_that_there_is_no_error_is_no_failure(check):
    assert check({"ok": True, "error": None, "errors": [], "status": "booked"}) == Result()


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)


@st.composite
def nearly_good(draw):
    kind, _, value = draw(st.sampled_from(GOOD))
    at = draw(st.integers(0, len(value)))
    typo = draw(st.text("0189 +-.:Aß²٣\x1b\ud800", max_size=2))
    return kind, value[:at] + typo + value[at + draw(st.integers(0, 1)) :]


@settings(max_examples=300)
@given(nearly_good() | st.tuples(st.sampled_from(Kind), anything))
def test_a_value_is_refused_or_can_be_said(check, english, case):
    kind, given = case
    try:
        value = check({"it": given}, kind).values["it"]
    except ActionError:
        return
    assert value.isprintable()
    assert check({"it": value}, kind).values["it"] == value
    assert value if kind in PLAIN else spoken(expected(kind), value, english)


@given(
    st.dictionaries(
        st.sampled_from(["ok", "success", "error", "outcome"]),
        st.sampled_from(["ok", "taken", True]) | anything,
    ),
    st.sampled_from([200, 201, 302, 409, 500]),
)
def test_success_needs_everything_to_agree(check, reply, status):
    try:
        outcome = check(reply, status=status).outcome
    except ActionError:
        return
    assert outcome == reply.get("outcome", "ok")
    if outcome != "taken":
        assert (outcome, status // 100) == ("ok", 2)
        assert reply.get("ok", True) is reply.get("success", True) is True
        assert not reply.get("error")
