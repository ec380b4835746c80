"""A record in words, for a mail or a terminal."""

import textwrap

from bridge.records.memo import MemoKind, MemoState
from bridge.records.record import Record

_KINDS = {
    MemoKind.MESSAGE: "Message",
    MemoKind.CALL_BACK: "Call-back request",
    MemoKind.URGENT: "URGENT call",
}
_STATES = {
    MemoState.UNFINISHED: "The caller did not finish. This is what they had said.",
    MemoState.WITHDRAWN: "The caller withdrew this.",
}
_USUAL_VALUES = ("name", "phone", "message")
_LONGEST_IN_HEADLINE = 60


def plain(text: str) -> str:
    """One line, with nothing that a header or a terminal would obey."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def headline(record: Record) -> str:
    memo, origin = record.memo, record.origin
    name, phone = (_short(memo.values.get(key, "")) for key in ("name", "phone"))
    if phone and "phone" in memo.unconfirmed:
        phone += " (unconfirmed)"
    caller_id = _short(f"{'' if name else origin.caller_name} {origin.caller_number}")
    number = phone or (caller_id and f"caller ID {caller_id}")
    who = ", ".join(filter(None, (name, number))) or "an unknown caller"
    state = "" if memo.state is MemoState.COMPLETE else f" ({memo.state})"
    to = f" for {_short(memo.to)}" if memo.to else ""
    return f"{_KINDS[memo.kind]}{state}{to} from {who}"


def details(record: Record) -> str:
    memo, origin = record.memo, record.origin
    names = dict.fromkeys([*(each for each in _USUAL_VALUES if each in memo.values), *memo.values])
    values = [
        f"{name.replace('_', ' ').capitalize()}: {memo.values[name]}"
        + (" (unconfirmed)" if name in memo.unconfirmed else "")
        for name in names
    ]
    caller_id = plain(f"{origin.caller_name} {origin.caller_number}")
    facts = [
        f"For: {memo.to}" if memo.to else "",
        f"Time: {record.at.astimezone():%a %d %b %Y, %H:%M %Z}",
        f"Caller ID: {caller_id} (unverified)" if caller_id else "Caller ID: none",
        f"Taken by: {origin.agent}, call {origin.call}",
    ]
    words = ["What the caller said, as it was recognised:", memo.words] if memo.words else []
    paragraphs = ([_STATES.get(memo.state, "")], values, words, facts)
    texts = ("\n".join(plain(line) for line in lines if line) for lines in paragraphs)
    return "\n\n".join(filter(None, texts))


def _short(text: str) -> str:
    return textwrap.shorten(plain(text), _LONGEST_IN_HEADLINE, placeholder="...")
