"""Dates: by name, in figures, from the keypad, or counted from today."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate, groupby, product

from bridge.language import Language, rewrite
from bridge.values import numerals, tokens
from bridge.values.expected import INVALID, NOTHING, Expected, Progress, Reading
from bridge.values.pack import Dates
from bridge.values.tokens import ORDINAL, PAUSE

_CENTURIES = ("19", "20")
_LEAP_YEAR = 2000
_DAYS_IN_A_YEAR = 365
_VALUE = re.compile(r"(?:([0-9]{4})|-)-(?:([0-9]{2})|)(?:-([0-9]{2}))?")
_PIVOT_YEAR = 2030  # stands in for this year when a short year is read without today's date


@dataclass(frozen=True)
class _Parts:
    day: int | None = None
    month: int | None = None
    year: str = ""  # as far as it has been said
    settled: bool = True  # False if one more digit would divide the figures differently
    worked_out: bool = False  # from today's date, so the caller did not say the year


_IMPOSSIBLE = _Parts(0, 0)


def read(text: str, expected: Expected, language: Language, so_far: str) -> Reading:
    pack = language.values.dates
    today = None if expected.with_year else expected.today
    figures = tokens.in_figures(rewrite(text, pack.rewrites), language)
    parts, weekday, changed = _earlier(so_far, today), None, False
    for attempt in tokens.attempts(figures):
        said = tokens.split(attempt, language)
        counted = _from_today(said, pack, today, parts) if today else None
        if counted or _amended(_Parts(), said, expected, pack) != _Parts():
            parts = counted or _without_stale(parts, _amended(parts, said, expected, pack), today)
            weekday, changed = _named(said, pack.weekdays), True
    if not changed:
        return NOTHING
    if tokens.ends_correcting(figures, language):
        return Reading(Progress.PARTIAL)
    if today and not parts.month and (so_far or pack.day_alone.search(figures)):
        coming = (today + timedelta(ahead) for ahead in range(62))
        day = next((day for day in coming if day.day == parts.day), None)
        parts = _Parts(day.day, day.month, parts.year, settled=False) if day else parts
    if language.values.numbers.open_ended.search(text):
        parts = replace(parts, settled=False)
    reading = _judged(parts, expected, language, expected.today)
    if today and weekday and reading.whole:
        return _checked(reading, weekday, expected, language)
    return reading


def spoken(value: str, expected: Expected, language: Language) -> str:
    pack, today = language.values.dates, expected.today
    year, month, day = value.rsplit("-", 2)
    said = _day_and_month(int(day), int(month), expected, language)
    if not year.isdecimal():
        return said
    meant = date.fromisoformat(value)
    if today and not expected.with_year and 0 <= (meant - today).days < _DAYS_IN_A_YEAR:
        return pack.say_weekday.format(weekday=pack.weekdays[meant.weekday()][0], date=said)
    return pack.say_year.format(date=said, year=numerals.year(int(year), language))


def _day_and_month(day: int, month: int, expected: Expected, language: Language) -> str:
    pack = language.values.dates
    wording = pack.say_month_first if _month_first(expected, pack) else pack.say_day_first
    return wording.format(month=pack.months[month - 1][0], day=numerals.ordinal(day, language))


def _checked(reading: Reading, weekday: int, expected: Expected, language: Language) -> Reading:
    """A weekday that does not fit the number is asked about, as either may be the mistake."""
    pack, day = language.values.dates, date.fromisoformat(reading.value)
    if day.isoweekday() == weekday:
        return replace(reading, progress=Progress.COMPLETE)
    which = pack.other_weekday.format(
        date=_day_and_month(day.day, day.month, expected, language),
        weekday=pack.weekdays[day.weekday()][0],
    )
    return Reading(Progress.PARTIAL, reading.value, which[0].upper() + which[1:], needs_asking=True)


def _earlier(value: str, today: date | None) -> _Parts:
    """From "2027-03-14", "--03-14", "--03" or "---14"."""
    if not (found := _VALUE.fullmatch(value)):
        return _Parts()
    year, month, day = found.groups()
    parts = _Parts(int(day) if day else None, int(month) if month else None, year or "")
    return replace(parts, worked_out=bool(today and year))


def _without_stale(old: _Parts, new: _Parts, today: date | None) -> _Parts:
    """A year or month that was worked out for the old day may be wrong for the new one."""
    if not (today and old.worked_out and new.year == old.year):
        return new
    has_passed = new.month == old.month == today.month and (new.day or 0) < today.day
    if has_passed and old.year == str(today.year):
        later = today.replace(day=1) + timedelta(31)
        return replace(new, month=later.month, year="")
    return replace(new, year="")


def _month_first(expected: Expected, pack: Dates) -> bool:
    return expected.region.upper() in pack.month_first


def _named(said: list[str], names: tuple[tuple[str, ...], ...]) -> int | None:
    places = {name.lower(): at for at, variants in enumerate(names, 1) for name in variants}
    return next((places[token] for token in reversed(said) if token in places), None)


def _from_today(said: list[str], pack: Dates, today: date, old: _Parts) -> _Parts | None:
    if _named(said, pack.months) or any(token.endswith(ORDINAL) for token in said):
        return None
    text = " ".join(said)
    ahead = None
    if weekday := _named(said, pack.weekdays):
        ahead = _days_until(weekday, text, pack, today, old)
    else:
        for pattern, days in pack.days_ahead.items():
            if found := pattern.search(text):
                ahead = days * int(found.groupdict().get("count") or 1)
                break
    if ahead is None:
        return None
    day = today + timedelta(ahead)
    return _Parts(day.day, day.month, str(day.year), worked_out=True)


def _days_until(weekday: int, text: str, pack: Dates, today: date, old: _Parts) -> int:
    this_week = weekday - today.isoweekday()
    coming = (this_week - 1) % 7 + 1
    if pack.next_week.search(text):
        return this_week + 7
    if pack.days_back.search(text):
        return this_week % 7 - 7
    if this_week == 0 and any(
        days == 0 and each.search(text) for each, days in pack.days_ahead.items()
    ):
        return 0
    corrected = _date(int(old.year), old) if old.worked_out else None
    if not corrected or pack.this_week.search(text):
        return coming
    old_ahead = (corrected - today).days
    if pack.following.search(text):
        return coming + 7 * (coming == old_ahead)
    # "No, Wednesday" stays in the week under discussion, if that is not the coming one.
    return old_ahead + weekday - corrected.isoweekday() if old_ahead > 7 else coming


def _amended(old: _Parts, said: list[str], expected: Expected, pack: Dates) -> _Parts:
    month = _named(said, pack.months)
    numbers = _numbers(said, pack)
    groups = [number.rstrip(ORDINAL) for number in numbers]
    is_ordinal = bool(numbers) and numbers[0].endswith(ORDINAL)
    digits = "".join(groups)
    if len(digits) > len("ddmmyyyy"):
        return _IMPOSSIBLE
    long_year = _is_year(digits) and (len(groups) == 1 or (old.day and not month))
    short_year = len(digits) == 2 and int(digits) > 31 and not is_ordinal and (old.day or month)
    if not groups or long_year or (short_year and len(groups) == 1):
        new = _Parts(month=month, year=digits)
    elif len(groups) == 1 and len(digits) <= 2:
        new = _Parts(int(digits), month)
    elif len(groups) == 2 and len(groups[0]) <= 2 and _is_year(groups[1]):
        new = _Parts(int(groups[0]), month, groups[1])
    else:
        month_first = _month_first(expected, pack) and not is_ordinal
        if _is_year(groups[0]) and len(groups[-1]) <= 2 and len(groups) == (2 if month else 3):
            groups, month_first = [*groups[1:], groups[0]], True
        divisions = _divisions(groups, month, month_first, expected.with_year)
        new = min(divisions, key=lambda each: each[0], default=((), _IMPOSSIBLE))[1]
    if old == _IMPOSSIBLE:
        return new
    day = old.day if new.day is None else new.day
    month = old.month if new.month is None else new.month
    return _Parts(day, month, new.year or old.year, new.settled)


def _numbers(said: list[str], pack: Dates) -> list[str]:
    """The numbers beside the month's name, or else the longest run of them. Others are talk."""
    months = {name.lower() for names in pack.months for name in names}
    within = months | pack.glue | {PAUSE}
    stretches = [list(run) for _, run in groupby(said, lambda t: t[0].isdecimal() or t in within)]
    runs = [
        (not months.isdisjoint(run), [token for token in run if token[0].isdecimal()])
        for run in stretches
        if run is stretches[-1] or not _counts_next_word(run, months)
    ]
    numbers = max(runs, key=lambda run: (run[0], len("".join(run[1]))), default=(False, []))[1]
    years = [token for token in said if _is_year(token) and token not in numbers]
    return numbers + years[:1] if len(numbers) == 1 else numbers


def _counts_next_word(run: list[str], months: set[str]) -> bool:
    """As in "I have 2 questions"."""
    is_small = run[-1].isdecimal() and len(run[-1]) <= 2
    return is_small and sum(token[0].isdecimal() or token in months for token in run) == 1


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and digits.isdecimal() and digits.startswith(_CENTURIES)


def _divisions(
    groups: list[str], month: int | None, month_first: bool, with_year: bool
) -> Iterator[tuple[tuple[int, ...], _Parts]]:
    """Each way of cutting the figures into a date, with a rank that is lowest for the likeliest."""
    digits = "".join(groups)
    ends = list(accumulate(map(len, groups)))
    pairs = {end - 1 for end, group in zip(ends, groups, strict=True) if len(group) == 2}
    last_start = len(digits) - len(groups[-1])
    for first, second, swapped in product((2, 1), (0,) if month else (2, 1), (False, True)):
        cuts = {first, first + second}
        year = digits[first + second :]
        if max(cuts) > len(digits) or cuts & pairs or len(year) > 4:
            continue
        if len(year) > 2 and not year.startswith(_CENTURIES):
            continue
        if _is_year(groups[-1]) and max(cuts) > last_start:
            continue
        one, other = int(digits[:first]), month or int(digits[first : first + second])
        if not month and month_first != swapped:
            one, other = other, one
        if not (1 <= one <= 31 and 1 <= other <= 12):
            continue
        cut_groups = len(cuts.difference(ends))
        joined_groups = sum(end < max(cuts) and end not in cuts for end in ends)
        uneven = len(year) % 2 == 1 or (with_year and not year)
        stands_apart = bool(month) or (not cut_groups and max(cuts) == last_start)
        settled = len(year) == 4 or stands_apart or (bool(year) and first + second == 4)
        settled = settled or (not year and len(groups[-1]) == 2 and not cut_groups)
        spelled = len(groups) == len(digits)
        rank = (swapped, cut_groups, 0 if spelled else joined_groups, uneven, len(year) != 4)
        yield rank, _Parts(one, other, year, settled)


def _judged(parts: _Parts, expected: Expected, language: Language, today: date | None) -> Reading:
    missing = language.values.missing
    if parts.month is None or parts.day is None:
        so_far = f"--{parts.month:02}" if parts.month else f"---{parts.day:02}" if parts.day else ""
        return Reading(Progress.PARTIAL, so_far, missing["day" if parts.month else "month"])
    if not _date(_LEAP_YEAR, parts):
        return INVALID
    progress = Progress.COMPLETE if parts.settled else Progress.POSSIBLE
    yearless = f"--{parts.month:02}-{parts.day:02}"
    if (
        len(parts.year) % 2
        or parts.year == _CENTURIES[0]
        or (expected.with_year and not parts.year)
    ):
        return Reading(Progress.PARTIAL, yearless, missing["year"])
    if parts.year == _CENTURIES[1]:
        progress = Progress.POSSIBLE
    if parts.year:
        found = _date(_full_year(parts, expected, today), parts)
    elif today:
        coming = (_date(year, parts) for year in range(today.year, today.year + 9))
        found = next((day for day in coming if day and day >= today), None)
    else:
        return Reading(progress, yearless)
    return Reading(progress, found.isoformat()) if found else INVALID


def _full_year(parts: _Parts, expected: Expected, today: date | None) -> int:
    if len(parts.year) == 4:
        return int(parts.year)
    latest = (today.year if today else _PIVOT_YEAR) + (0 if expected.with_year else 20)
    return latest - (latest - int(parts.year)) % 100


def _date(year: int, parts: _Parts) -> date | None:
    try:
        return date(year, parts.month or 0, parts.day or 0)
    except ValueError:
        return None
