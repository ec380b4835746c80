"""Checking an action's reply, so that the agent never claims a success that it did not have.

No cause quotes the reply, which could echo a caller's words or a secret.
"""

import json
import re
from datetime import date
from decimal import Decimal
from typing import Any

from bridge.actions.definition import OK, Request, Result
from bridge.actions.printable import printable
from bridge.errors import ActionError
from bridge.values import lengths
from bridge.values.expected import Expected, Kind, Reading

MAX_REPLY_BYTES = 1_000_000
TOO_LARGE = f"the reply is larger than {MAX_REPLY_BYTES:,} bytes"
MAX_TEXT_CHARACTERS = 1000
_FAILED_STATUSES = ("error", "fail", "failed", "failure")
_FORMS = {
    Kind.YES_NO: "true or false",
    Kind.PHONE: "a whole phone number in a string",
    Kind.DIGITS: "digits, as many as its length",
    Kind.ZIP: "a ZIP code",
    Kind.POSTCODE: "a British post code",
    Kind.CODE: "letters and digits, as many as its length",
    Kind.DATE: "a date such as 2030-01-31",
    Kind.TIME: "a time such as 14:30",
    Kind.AMOUNT: "an amount such as 12.50 USD",
    Kind.CHOICE: "one of its choices",
}
_TEXT_FORM = f"a string of 1 to {MAX_TEXT_CHARACTERS} characters"


def result_of(body: bytes, request: Request, status: int = 200) -> Result:
    reply = _parsed(body)
    if not 200 <= status < 300:
        if reply is None or reply.get("outcome") not in list(request.outcomes - {OK}):
            raise ActionError(f"the server answered with status {status}")
    elif reply is None:
        raise ActionError("the reply is not a JSON object")
    elif key := _key_that_admits_failure(reply, request):
        raise ActionError(f'the reply reports a failure in "{key}"')
    outcome = reply.get("outcome", OK)
    allowed = sorted(request.outcomes | {OK})
    if outcome not in allowed:
        raise ActionError(f"the reply has an unknown outcome: expected {' or '.join(allowed)}")
    values = {}
    for name in request.action.returns:
        if reply.get(name) not in (None, ""):
            values[name] = _checked(name, reply[name], request.kinds[name])
        elif outcome == OK:
            raise ActionError(f"the reply lacks {name}")
    return Result(outcome, values)


def _parsed(body: bytes) -> dict[str, Any] | None:
    try:
        reply = json.loads(body, parse_float=Decimal)
    except (ValueError, RecursionError, ArithmeticError):
        return None
    return reply if isinstance(reply, dict) else None


def _key_that_admits_failure(reply: dict[str, Any], request: Request) -> str | None:
    status = "" if "status" in request.action.returns else reply.get("status")
    admissions = {
        "ok": reply.get("ok", True) is not True,
        "success": reply.get("success", True) is not True,
        "error": reply.get("error") not in (None, False),  # JavaScript writes an Error as {}
        "errors": reply.get("errors") not in (None, False, []),
        "status": isinstance(status, str) and status.lower() in _FAILED_STATUSES,
    }
    return next((key for key, admits in admissions.items() if admits), None)


def _checked(name: str, given: object, expected: Expected) -> str:
    text = printable(_as_text(given, expected.kind))
    if value := len(text) <= MAX_TEXT_CHARACTERS and _canonical(text, expected):
        return value
    raise ActionError(f"the reply's {name} is not {_FORMS.get(expected.kind, _TEXT_FORM)}")


def _as_text(given: object, kind: Kind) -> str:
    """Empty if its type does not suit the kind."""
    match given, kind:
        case bool(), _:
            return ("yes" if given else "no") if kind is Kind.YES_NO else ""
        case (str(), _) | (int(), Kind.DIGITS | Kind.CODE | Kind.AMOUNT) | (Decimal(), Kind.AMOUNT):
            return str(given)
    return ""


def _canonical(text: str, expected: Expected) -> str:
    """Empty if it is no value of that kind."""
    match expected.kind:
        case Kind.YES_NO:
            return text if text in ("yes", "no") else ""
        case Kind.DATE:
            return _date(text)
        case Kind.TIME:
            clock = re.fullmatch(r"((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?", text, re.ASCII)
            return clock[1] if clock else ""
        case Kind.AMOUNT:
            amount = re.fullmatch(r"(\d{1,12}(?:\.\d\d?0{0,6})?)( [A-Z]{3})?", text, re.ASCII)
            return f"{Decimal(amount[1]):.2f}{amount[2] or ''}" if amount else ""
        case Kind.CHOICE:
            names = (name for name, *_ in expected.choices)
            return next((name for name in names if name.casefold() == text.casefold()), "")
        case Kind.PHONE | Kind.DIGITS | Kind.ZIP | Kind.POSTCODE | Kind.CODE:
            reading = _dictated(text, expected)
            return reading.value if reading and reading.whole else ""
        case _:
            return text


def _date(text: str) -> str:
    try:
        return text if date.fromisoformat(text).isoformat() == text else ""
    except ValueError:
        return ""


def _dictated(text: str, expected: Expected) -> Reading | None:
    """Judged as a caller's would be, once the marks between its groups are gone."""
    marks = r"[ ().-]" if expected.kind is Kind.PHONE else r"(?<=\w)[ -](?=\w)"
    characters = re.sub(marks, "", text).upper() if text.isascii() else ""
    match expected.kind:
        case Kind.PHONE if characters.removeprefix("+").isdecimal():
            return lengths.phone(characters, expected.region)
        case Kind.ZIP if characters.isdecimal():
            return lengths.zip_code(characters)
        case Kind.POSTCODE if characters.isalnum():
            return lengths.postcode(characters)
        case Kind.DIGITS if characters.isdecimal():
            return lengths.code(characters, expected.length)
        case Kind.CODE if characters.isalnum():
            return lengths.code(characters, expected.length)
    return None
