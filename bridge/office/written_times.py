"""Opening hours as a spreadsheet's cells give them: "9-5", "0900 to 1730", "9:00:00 AM"."""

import re
from typing import NamedTuple

from bridge.language import rewrite
from bridge.office.calendar import DAY_MINUTES, Period
from bridge.office.pack import HoursSheet
from bridge.office.sheet import CellError

_HALF_DAY = DAY_MINUTES // 2
_CLOCK = re.compile(r"(\d\d?)(?:([:.h]?)([0-5]\d)(?::[0-5]\d(?:\.0+)?)?)? ?(?:([ap])m)?")
_EXPECTED = 'expected hours such as "9am - 5pm", "closed" or "24 hours"'
_UNCLEAR = "add am or pm to these hours, as they can be read two ways"
# Without am or pm, an opening before the first is in the afternoon, and from the second in the
# morning. Between them it is a bakery's or a bar's.
_EARLIEST_MORNING, _SURELY_MORNING = 5 * 60, 8 * 60


class _Clock(NamedTuple):
    minutes: int
    has_half: bool  # am or pm is written
    is_24_hour: bool

    @property
    def readings(self) -> list[int]:
        if self.has_half or self.is_24_hour:
            return [self.minutes]
        return [self.minutes % _HALF_DAY, self.minutes % _HALF_DAY + _HALF_DAY]


def periods_in(cell: str, pack: HoursSheet) -> list[Period]:
    text = rewrite(cell.lower(), pack.times).strip()
    if pack.closed.fullmatch(text):
        return []
    if pack.all_day.fullmatch(text):
        return [(0, DAY_MINUTES)]
    periods: list[Period] = []
    for written in filter(None, map(str.strip, pack.also.split(text))):
        ends = [_clock(each.strip(), cell) for each in pack.through.split(written)]
        if len(ends) != 2:
            raise CellError(_EXPECTED, cell)
        periods.append(_period(ends[0], ends[1], periods[-1][1] if periods else 0, cell))
    return periods


def periods_between(opens: str, closes: str, pack: HoursSheet) -> list[Period]:
    """For two columns, either of which may say it all."""
    if opens.lower() == closes.lower() and not opens[:1].isdecimal():
        closes = ""
    filled = [cell for cell in (opens, closes) if not pack.closed.fullmatch(cell.lower())]
    return periods_in(" - ".join(filled), pack)


def _clock(text: str, cell: str) -> _Clock:
    found = _CLOCK.fullmatch(text)
    if not found:
        raise CellError(_EXPECTED, cell)
    hour, minute, half = int(found[1]), int(found[3] or 0), found[4]
    if hour * 60 + minute > DAY_MINUTES or (half == "a" and hour > 12):
        raise CellError(_EXPECTED, cell)
    minutes = (hour % 12 + 12 * (half == "p") if half else hour) * 60 + minute
    if minutes == DAY_MINUTES - 1:  # how a spreadsheet is told "the end of the day"
        minutes = DAY_MINUTES
    return _Clock(minutes, bool(half), not half and (hour > 12 or found[1][0] == "0"))


def _period(opens: _Clock, closes: _Clock, not_before: int, cell: str) -> Period:
    start = _start(opens, closes, not_before, cell)
    length = min(_forward(start, end) for end in closes.readings)
    is_whole_day = length == DAY_MINUTES
    # "09:00 - 05:00" is how a spreadsheet shows a 5:00 that was meant for the afternoon.
    lost_its_half = closes.is_24_hour and 4 * 60 <= closes.minutes < start < _HALF_DAY
    if lost_its_half:
        raise CellError(_UNCLEAR, cell)
    if is_whole_day and start:
        raise CellError('it opens and closes at the same time; write "closed" or "24 hours"', cell)
    return start, start + length


def _start(opens: _Clock, closes: _Clock, not_before: int, cell: str) -> int:
    if opens.has_half or opens.is_24_hour or closes.is_24_hour:
        return opens.minutes % DAY_MINUTES
    if closes.has_half:
        return min(opens.readings, key=lambda start: _forward(start, closes.minutes))
    morning, afternoon = opens.readings
    if morning < max(_EARLIEST_MORNING, not_before):
        return afternoon
    if morning < _SURELY_MORNING and morning < closes.minutes < _HALF_DAY:
        raise CellError(_UNCLEAR, cell)
    return morning


def _forward(start: int, end: int) -> int:
    return (end - start - 1) % DAY_MINUTES + 1
