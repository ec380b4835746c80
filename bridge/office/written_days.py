"""Days as a spreadsheet's cells give them: "Mon-Fri", "25.12.2027", "Dec 24-26"."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from bridge.language import Language, rewrite
from bridge.office.calendar import DayKey
from bridge.office.sheet import CellError

_LEAP_YEAR = 2028
_SERIAL_ZERO = date(1899, 12, 30)  # a date in a cell formatted as a number counts days from here
_LONGEST_RANGE_DAYS = 366
_IN_FIGURES = r"(?P<one>\d\d?)(?P<mark>[/.]|-(?=\d\d?-\d))(?P<other>\d\d?)"
_EXPECTED = 'expected days such as "Mon-Fri", or a date such as "2027-12-25"'


class _Written(NamedTuple):
    day: int
    month: int | None
    year: int | None


class DayReader:
    def __init__(self, cells: Iterable[str], language: Language) -> None:
        """Given all of a file's cells, since one date can show how the others are written."""
        self._pack, dates = language.calendar.sheet, language.values.dates
        self._months = {n.lower(): at for at, names in enumerate(dates.months, 1) for n in names}
        self._weekdays = {
            names[0][:length].lower(): at
            for at, names in enumerate(dates.weekdays)
            for length in range(self._pack.shortest_weekday, len(names[0]) + 1)
        }
        month = rf"(?P<month>{'|'.join(self._months)})\b"
        year = r"(?:,? ?(?P<year>\d{4}))?"
        marked_year = r"(?P=mark)(?P<year>\d{4}|\d\d)"
        self._forms = [
            re.compile(rf"(?:{form})(?!\d)")
            for form in (
                r"(?P<year>\d{4})(?P<mark>[-/.])(?P<number>\d\d?)(?P=mark)(?P<day>\d\d?)",
                r"(?P<year>20\d\d)(?P<number>\d\d)(?P<day>\d\d)",
                rf"{_IN_FIGURES}(?:{marked_year}|\.)?",
                rf"(?P<day>\d\d?)(?P<mark>[-/ ]){month}{marked_year}(?![- ][a-z])",
                rf"(?P<day>\d\d?)[-/. ]{{0,2}}{month}{year}",
                rf"{month}[-/ ]?(?P<day>\d\d?){year}",
                rf"(?P<day>\d\d?){year}",
            )
        ]
        pairs = [
            (int(found["one"]), int(found["other"]))
            for cell in cells
            for found in re.finditer(rf"(?<![\d/.-]){_IN_FIGURES}", cell)
            if found["mark"] != "."
        ]
        self._month_first = {one <= 12 for one, other in pairs if (one > 12) != (other > 12)}

    def weekdays(self, cell: str) -> list[int] | None:
        """None if the cell holds anything else."""
        days: list[int] = []
        for part in filter(None, map(str.strip, self._pack.also.split(self._tidy(cell)))):
            runs = [each.split() for each in self._pack.through.split(part)]
            if not all(runs) or not all(name in self._weekdays for run in runs for name in run):
                return None
            named = [[self._weekdays[name] for name in run] for run in runs]
            days += [day for run in named for day in run]
            if len(named) == 2:  # three, as in "Mon-Wed-Fri", are a list
                first, last = named[0][-1], named[1][0]
                days += [(first + ahead) % 7 for ahead in range((last - first) % 7)]
        return sorted(set(days)) or None

    def dates(self, cell: str) -> list[tuple[list[DayKey], bool]]:
        """Each date or range in a list, and whether it is a range. No year means every year."""
        if re.fullmatch(r"[45]\d{4}", cell):
            return [([_SERIAL_ZERO + timedelta(int(cell))], False)]
        words = re.split(r"([a-z]+,?)", self._tidy(cell))
        text = "".join(word for word in words if word.rstrip(",") not in self._weekdays)
        written, is_range_end = self._scanned(re.sub(r"\(\)", "", text), cell)
        written = _completed(written, cell)
        ranges: list[tuple[_Written, _Written]] = []
        for each, ends_a_range in zip(written, is_range_end, strict=True):
            ranges.append((ranges.pop()[0] if ends_a_range else each, each))
        return [(_keys(first, last, cell), first != last) for first, last in ranges]

    def _tidy(self, cell: str) -> str:
        return rewrite(cell.lower(), self._pack.days).strip()

    def _scanned(self, text: str, cell: str) -> tuple[list[_Written], list[bool]]:
        written, is_range_end = [], [False]
        while True:
            text = text.lstrip()
            found = next(filter(None, (form.match(text) for form in self._forms)), None)
            if not found:
                raise CellError(_EXPECTED, cell)
            written.append(self._written(found.groupdict(), cell))
            text = text[found.end() :].strip()
            if not text:
                return written, is_range_end
            through = self._pack.through.match(text)
            if not (mark := through or self._pack.also.match(text)):
                raise CellError(_EXPECTED, cell)
            is_range_end.append(bool(through))
            text = text[mark.end() :]

    def _written(self, parts: dict[str, str], cell: str) -> _Written:
        digits = parts.get("year")
        year = int(digits) + (2000 if len(digits) == 2 else 0) if digits else None
        if "one" not in parts:
            month = int(parts["number"]) if "number" in parts else None
            return _Written(
                int(parts["day"]), self._months.get(parts.get("month", ""), month), year
            )
        one, other = int(parts["one"]), int(parts["other"])
        if max(one, other) > 12 or one == other:
            return _Written(max(one, other), min(one, other), year)
        if parts["mark"] == "." or self._month_first == {False}:
            return _Written(one, other, year)
        if self._month_first == {True}:
            return _Written(other, one, year)
        raise CellError('the day and the month could be swapped; write it like "2 Jan 2027"', cell)


def _completed(written: list[_Written], cell: str) -> list[_Written]:
    """In "24-26 Dec 2027" and "Dec 24-26", the dates lend each other a month and a year."""
    months = [each.month for each in written if each.month]
    if not months:
        raise CellError(_EXPECTED, cell)
    month, dated = months[0], []
    for each in written:
        month = each.month or month
        dated.append(each._replace(month=month))
    known = next((at for at, each in enumerate(dated) if each.year), None)
    for at, each in enumerate(dated):
        if known is not None and not each.year:
            lender = dated[known]
            here, there = (each.month, each.day), (lender.month, lender.day)
            new_year = -(here > there) if at < known else here < there
            dated[at] = each._replace(year=(lender.year or 0) + new_year)
    return dated


def _keys(first: _Written, last: _Written, cell: str) -> list[DayKey]:
    try:
        start, end = (
            date(_LEAP_YEAR if each.year is None else each.year, each.month or 0, each.day)
            for each in (first, last)
        )
    except ValueError:
        raise CellError("there is no such date", cell) from None
    length = (end - start).days
    if not first.year and (start.month != end.month or length >= 0):
        year = [date(_LEAP_YEAR, 1, 1) + timedelta(ahead) for ahead in range(366)] * 2
        days = year[year.index(start) :][: length % 366 + 1]
        return [(day.month, day.day) for day in days]
    if not 0 <= length < _LONGEST_RANGE_DAYS:
        raise CellError("expected a range that runs forward, for at most a year", cell)
    return [start + timedelta(ahead) for ahead in range(length + 1)]
