"""Reading `hours.csv`: the usual week, the dates that differ, and teams' own hours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bridge.errors import ConfigError
from bridge.language import Language, load_language, rewrite
from bridge.office.calendar import (
    DAY_MINUTES,
    PUBLIC_HOLIDAY,
    Calendar,
    Day,
    DayKey,
    Period,
    overlap,
)
from bridge.office.locality import YEARS, day_key, holidays_in, named_days
from bridge.office.sheet import CellError, Record, Sheet
from bridge.office.written_days import DayReader
from bridge.office.written_times import periods_between, periods_in

_DAY_FIELDS = ("day", "date", "last_date")


class _Rule(NamedTuple):
    line: int
    schedule: str
    keys: list[DayKey]
    day: Day


def read_calendar(
    path: Path,
    zone: ZoneInfo,
    public_holidays: str | None,
    region: str,
    language: Language | None = None,
) -> Calendar:
    """`region` only says what a caller means by "Thanksgiving" or "3/4". It closes nothing."""
    language = language or load_language("en")
    pack = language.calendar.sheet
    sheet = Sheet(path, pack.columns, (("day", "date"), ("hours", "open")))
    try:
        holidays = holidays_in(public_holidays or region, language)
    except ValueError as error:
        if public_holidays:
            raise ConfigError(f"public_holidays: {error}") from None
        holidays = {}
    names = [(name, day) for day in holidays for name in holidays[day]]
    rules = list(_Rows(sheet, named_days(names, language), bool(public_holidays), language).rules())
    days = _settled(rules, sheet)
    sheet.raise_mistakes()
    if not any(day.periods for day in days.get("", {}).values()):
        raise ConfigError(f'{path}: expected a row with the office\'s hours, such as "Mon-Fri,9-5"')
    reasons = {day: rewrite("; ".join(holidays[day]), pack.reasons) for day in holidays}
    notes = [
        (rule.day.reason, day)
        for rule in rules
        if rule.day.reason and not language.calendar.questions.topic.search(rule.day.reason)
        for day in _dates(rule.keys[0])
        if len(rule.keys) == 1 and not rule.schedule
    ]
    known = named_days(names + notes, language)
    return Calendar(zone, days, reasons if public_holidays else {}, known, region)


class _Rows:
    def __init__(
        self,
        sheet: Sheet,
        named: Mapping[str, tuple[date, ...]],
        has_public_holidays: bool,
        language: Language,
    ) -> None:
        self._sheet, self._named, self._has_public_holidays = sheet, named, has_public_holidays
        self._language, self._pack = language, language.calendar.sheet
        cells = (record.first(field) for record in sheet.records for field in _DAY_FIELDS)
        self._reader = DayReader(cells, language)

    def rules(self) -> Iterator[_Rule]:
        above = None
        for record in self._sheet.records:
            has_days = any(map(record.first, _DAY_FIELDS))
            has_hours = any(map(record.first, ("hours", "open", "close")))
            is_a_remark = self._language.transfers.sheet.remark.match(record.first("day"))
            if is_a_remark or not (has_days or has_hours):
                continue
            above = record if has_days or not above else above  # a merged cell is saved once
            periods = None
            with self._sheet.at(record.line):
                periods = self._periods(record)
            with self._sheet.at(record.line):
                schedule = record.first("schedule") or above.first("schedule")
                schedule = (
                    "" if self._pack.whole_office.fullmatch(schedule) else schedule.casefold()
                )
                note = rewrite(record.first("note"), self._pack.reasons)
                for keys, is_range, name in self._days(above):
                    if periods is not None:
                        reason = "" if isinstance(keys[0], int | str) else note or name
                        day = Day(periods, reason, only_if_open=is_range and bool(periods))
                        yield _Rule(record.line, schedule, keys, day)

    def _periods(self, record: Record) -> tuple[Period, ...]:
        pairs = zip_longest(record.all("open"), record.all("close"), fillvalue="")
        periods = [each for pair in pairs for each in periods_between(*pair, self._pack)]
        periods += [each for cell in record.all("hours") for each in periods_in(cell, self._pack)]
        left = _joined(periods)
        for start, end in periods_in(record.first("break"), self._pack):
            left = overlap(left, ((0, start), (end, 2 * DAY_MINUTES)))
        return left

    def _days(self, record: Record) -> list[tuple[list[DayKey], bool, str]]:
        """Each group of days, whether it is a range of dates, and any name that it was given by."""
        day, first, last = map(record.first, _DAY_FIELDS)
        cell = " - ".join(filter(None, (first or day, last)))
        if weekdays := self._reader.weekdays(cell):
            return [(list(weekdays), False, "")]
        if self._pack.public_holidays.fullmatch(cell):
            if not self._has_public_holidays:
                raise CellError("set public_holidays in agent.toml, or list their dates here")
            return [([PUBLIC_HOLIDAY], False, "")]
        if named := self._named.get(day_key(cell, self._language)):
            return [([each], False, cell) for each in named]
        dates = self._reader.dates(cell)
        if first and self._reader.weekdays(day) and any(is_range for _, is_range in dates):
            raise CellError("expected weekdays or a range of dates, not both")
        return [(keys, is_range, "") for keys, is_range in dates]


def _settled(rules: list[_Rule], sheet: Sheet) -> dict[str, dict[DayKey, Day]]:
    """Rows for one day add up. Where they clash, the row that names fewer days holds."""
    claims: dict[tuple[str, DayKey], list[_Rule]] = defaultdict(list)
    for rule in sorted(rules, key=lambda rule: -len(rule.keys)):
        for key in rule.keys:
            claims[rule.schedule, key].append(rule)
    days: dict[str, dict[DayKey, Day]] = defaultdict(dict)
    for (schedule, key), claimants in claims.items():
        settled: Day | None = None
        for _, equals in groupby(claimants, lambda rule: len(rule.keys)):
            day = _added_up(list(equals), sheet)
            adds = settled is not None and isinstance(key, int) and not _clash(settled, day)
            settled = _sum(settled, day) if settled and adds else day
            days[schedule][key] = settled
    return dict(days)


def _added_up(rules: list[_Rule], sheet: Sheet) -> Day:
    day = rules[0].day
    for at, rule in enumerate(rules):
        with sheet.at(rule.line):
            for earlier in rules[:at]:
                if earlier.day.periods == rule.day.periods:
                    break
                if _clash(earlier.day, rule.day):
                    raise CellError(f"line {earlier.line} gives other hours for the same day")
            day = _sum(day, rule.day)
    return day


def _clash(one: Day, other: Day) -> bool:
    return not (one.periods and other.periods) or bool(overlap(one.periods, other.periods))


def _sum(one: Day, other: Day) -> Day:
    periods = _joined(one.periods + other.periods)
    return one._replace(periods=periods, reason=one.reason or other.reason)


def _joined(periods: Iterable[Period]) -> tuple[Period, ...]:
    joined: list[Period] = []
    for start, end in sorted(periods):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        else:
            joined.append((start, end))
    return tuple(joined)


def _dates(key: DayKey) -> list[date]:
    if isinstance(key, tuple):
        return [date(year, *key) for year in YEARS if key != (2, 29) or year % 4 == 0]
    return [key] if isinstance(key, date) else []
