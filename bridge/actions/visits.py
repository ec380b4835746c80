"""Python actions that book, look up, change and cancel visits. Each agent has its own."""

import datetime as dt
import json
import secrets
import sqlite3
from collections.abc import Callable
from functools import partial

from bridge.actions.context import Context
from bridge.actions.diary import transaction
from bridge.actions.slots import Slots, Span

Reply = dict[str, str]

MAX_MISSES = 5
MISSES_COUNT_FOR_SECONDS = 3600
_THE_VISIT = "agent = :agent AND reference = :reference"


def book(
    context: Context, /, day: dt.date, time: dt.time, phone: str, name: str, **details: object
) -> Reply:
    def add(diary: sqlite3.Connection) -> Reply:
        if refusal := _refusal(diary, context, day, time):
            return refusal
        unconfirmed = (
            {"unconfirmed": " ".join(sorted(context.unconfirmed))} if context.unconfirmed else {}
        )
        visit = _slot(context, day, time) | {
            "agent": context.agent,
            "phone": context.phones.get("phone", phone),
            "name": name or "",
            "details": json.dumps(details | unconfirmed, default=str),
        }
        while True:
            reference = str(100_000 + secrets.randbelow(900_000))
            if diary.execute(
                "INSERT INTO visits (agent, reference, day, time, starts, ends, phone, name,"
                " details) VALUES (:agent, :reference, :day, :time, :starts, :ends, :phone, :name,"
                " :details) ON CONFLICT DO NOTHING",
                visit | {"reference": reference},
            ).rowcount:
                return {"reference": reference} | _free(day, time)

    return _once(context, add)


def look_up(context: Context, /, reference: str, phone: str) -> Reply:
    def tell(_: sqlite3.Connection, visit: sqlite3.Row) -> Reply:
        return {"day": visit["day"], "time": visit["time"]}

    return _once(context, partial(_for_its_owner, context, reference, phone, tell))


def change(
    context: Context, /, reference: str, phone: str, new_day: dt.date, new_time: dt.time
) -> Reply:
    def move(diary: sqlite3.Connection, visit: sqlite3.Row) -> Reply:
        if refusal := _refusal(diary, context, new_day, new_time, moving=reference):
            return refusal
        diary.execute(
            "UPDATE visits SET day = :day, time = :time, starts = :starts, ends = :ends"
            f" WHERE {_THE_VISIT}",
            dict(visit) | _slot(context, new_day, new_time),
        )
        return _free(new_day, new_time)

    return _once(context, partial(_for_its_owner, context, reference, phone, move))


def cancel(context: Context, /, reference: str, phone: str) -> Reply:
    def strike(diary: sqlite3.Connection, visit: sqlite3.Row) -> Reply:
        diary.execute(f"UPDATE visits SET cancelled = 1 WHERE {_THE_VISIT}", dict(visit))
        return {}

    return _once(context, partial(_for_its_owner, context, reference, phone, strike))


def _once(context: Context, work: Callable[[sqlite3.Connection], Reply]) -> Reply:
    """Does the work in one transaction, unless this key has had its reply before."""
    key = (context.agent, context.key)
    reply: Reply
    with transaction(context.data_folder) as diary:
        first = diary.execute("SELECT reply FROM replies WHERE agent = ? AND key = ?", key)
        if row := first.fetchone():
            reply = json.loads(row["reply"])
        else:
            reply = work(diary)
            diary.execute("INSERT INTO replies VALUES (?, ?, ?)", (*key, json.dumps(reply)))
    return reply


def _for_its_owner(
    context: Context,
    reference: str,
    phone: str,
    work: Callable[[sqlite3.Connection, sqlite3.Row], Reply],
    diary: sqlite3.Connection,
) -> Reply:
    """A miss is answered and counted alike whether or not the reference or the phone is known."""
    now = context.now.timestamp()
    claim = {
        "agent": context.agent,
        "reference": reference,
        "phone": context.phones.get("phone", phone),
        "now": now,
    }
    diary.execute("DELETE FROM misses WHERE at <= ?", (now - MISSES_COUNT_FOR_SECONDS,))
    misses = diary.execute(
        "SELECT max(total(reference = :reference), total(phone = :phone)) FROM misses"
        " WHERE agent = :agent",
        claim,
    ).fetchone()[0]
    if misses >= MAX_MISSES:
        return {"outcome": "locked"}
    if visit := diary.execute(
        f"SELECT * FROM visits WHERE {_THE_VISIT} AND phone = :phone AND ends > :now"
        " AND NOT cancelled",
        claim,
    ).fetchone():
        return work(diary, visit)
    diary.execute("INSERT INTO misses VALUES (:agent, :reference, :phone, :now)", claim)
    return {"outcome": "not_found"}


def _refusal(
    diary: sqlite3.Connection, context: Context, day: dt.date, time: dt.time, moving: str = ""
) -> Reply | None:
    slots = Slots(context.settings)
    start = dt.datetime.combine(day, time, context.now.tzinfo)
    if start <= context.now:
        return {"outcome": "past"}
    others = diary.execute(
        "SELECT starts, ends FROM visits"
        " WHERE agent = ? AND ends > ? AND reference != ? AND NOT cancelled",
        (context.agent, context.now.timestamp(), moving),
    )
    booked: list[Span] = [(starts, ends) for starts, ends in others]
    if slots.has_room(start, booked):
        return None
    free = slots.nearest_free(start, context.now, booked)
    return {"outcome": "taken"} | (_free(free.date(), free.time()) if free else {})


def _slot(context: Context, day: dt.date, time: dt.time) -> dict[str, object]:
    starts, ends = Slots(context.settings).span(dt.datetime.combine(day, time, context.now.tzinfo))
    return {"day": str(day), "time": f"{time:%H:%M}", "starts": starts, "ends": ends}


def _free(day: dt.date, time: dt.time) -> Reply:
    """A success gives these too, since it must give everything that its action returns."""
    return {"free_day": str(day), "free_time": f"{time:%H:%M}"}
