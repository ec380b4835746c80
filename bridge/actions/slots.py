"""When there is room for a visit."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from bridge.errors import ActionError

Span = tuple[float, float]  # its start and end, as Unix times

_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_DEFAULTS = {"minutes": 60, "at_once": 1, "opens": None, "closes": None, "days": _WEEKDAYS[:5]}
_DAYS_SEARCHED = 14  # on each side of the one that was asked for


class Slots:
    """Checks its settings by hand, as importing pydantic would keep the caller waiting."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        for key in settings.keys() - _DEFAULTS.keys():
            raise ActionError(f"settings: unknown key {key!r}: expected {', '.join(_DEFAULTS)}")
        given: dict[str, Any] = {**_DEFAULTS, **settings}
        self._length = timedelta(minutes=_count(given, "minutes"))
        self._at_once = _count(given, "at_once")
        self._days = given["days"]
        if not isinstance(self._days, list) or any(day not in _WEEKDAYS for day in self._days):
            raise ActionError(f"settings.days: expected a list of any of {', '.join(_WEEKDAYS)}")
        self._hours = None
        if given["opens"] or given["closes"]:
            self._hours = _clock(given, "opens"), _clock(given, "closes")

    def span(self, start: datetime) -> Span:
        return start.timestamp(), start.timestamp() + self._length.total_seconds()

    def has_room(self, start: datetime, booked: Sequence[Span]) -> bool:
        """Two visits that follow each other take up one place, not two."""
        starts, ends = self.span(start)
        met = [(since, until) for since, until in booked if since < ends and until > starts]
        return all(
            sum(since <= moment < until for since, until in met) < self._at_once
            for moment in (max(since, starts) for since, _ in met)
        )

    def nearest_free(
        self, wanted: datetime, now: datetime, booked: Sequence[Span]
    ) -> datetime | None:
        """Of two that are as near, the later."""
        days = (wanted.date() + timedelta(by) for by in range(-_DAYS_SEARCHED, _DAYS_SEARCHED + 1))
        starts = [start.replace(tzinfo=now.tzinfo) for day in days for start in self._starts(day)]
        starts.sort(key=lambda start: (abs(start - wanted), start < wanted))
        return next((each for each in starts if each > now and self.has_room(each, booked)), None)

    def _starts(self, day: date) -> Iterator[datetime]:
        if self._hours and _WEEKDAYS[day.weekday()] in self._days:
            start, closes = (datetime.combine(day, hour) for hour in self._hours)
            while start + self._length <= closes:
                yield start
                start += self._length


def _count(settings: Mapping[str, Any], key: str) -> int:
    count = settings[key]
    if type(count) is not int or count < 1:
        raise ActionError(f"settings.{key}: expected a whole number above 0")
    return count


def _clock(settings: Mapping[str, Any], key: str) -> time:
    try:
        return time.fromisoformat(str(settings[key]))
    except ValueError:
        raise ActionError(f'settings.{key}: expected a time such as "09:00"') from None
