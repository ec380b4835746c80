"""A request's arguments, from canonical strings to real types."""

import contextlib
from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal

import phonenumbers

from bridge.actions.definition import Request
from bridge.errors import ActionError
from bridge.values.expected import Kind

Typed = str | bool | date | time | Decimal | None


def typed(request: Request) -> dict[str, Typed]:
    arguments = {}
    for name, value in request.arguments.items():
        kind = request.kinds[name].kind
        try:
            arguments[name] = _typed(value, kind) if value else None
        except (ValueError, KeyError, ArithmeticError):
            raise ActionError(f"the argument {name} is not a whole {kind}") from None
    return arguments


def currencies(request: Request) -> dict[str, str]:
    codes = {name: value.partition(" ")[2] for name, value in _of_kind(request, Kind.AMOUNT)}
    return {name: code for name, code in codes.items() if code}


def phones(request: Request) -> dict[str, str]:
    """In E.164, so that a number is the same with or without its prefixes."""
    numbers = dict(_of_kind(request, Kind.PHONE))
    for name, dictated in numbers.items():
        with contextlib.suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(dictated, request.kinds[name].region.upper())
            numbers[name] = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return numbers


def _of_kind(request: Request, kind: Kind) -> Iterator[tuple[str, str]]:
    for name, value in request.arguments.items():
        if value and request.kinds[name].kind is kind:
            yield name, value


def _typed(value: str, kind: Kind) -> Typed:
    match kind:
        case Kind.YES_NO:
            return {"yes": True, "no": False}[value]
        case Kind.DATE:
            return date.fromisoformat(value)
        case Kind.TIME:
            return time.fromisoformat(value)
        case Kind.AMOUNT:
            return Decimal(value.partition(" ")[0])
        case _:
            return value
