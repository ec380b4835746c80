"""When the office, or a team with hours of its own, is open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Final, NamedTuple
from zoneinfo import ZoneInfo

DAY_MINUTES = 24 * 60
PUBLIC_HOLIDAY: Final = "public holiday"
_HORIZON_DAYS = 370

Period = tuple[int, int]  # minutes after midnight; the end may lie in the next day
DayKey = int | tuple[int, int] | date | str  # a weekday, a month and day, a date, or PUBLIC_HOLIDAY


class Day(NamedTuple):
    periods: tuple[Period, ...] = ()
    reason: str = ""  # such as a holiday's name
    is_exception: bool = False
    only_if_open: bool = False  # summer hours do not open the office on Sundays

    @property
    def times(self) -> list[tuple[time, time]]:
        return [(_time(start), _time(end)) for start, end in self.periods]


@dataclass(frozen=True)
class Calendar:
    """A schedule that it does not have is the office's, which is "". Naive times are local."""

    zone: ZoneInfo
    rules: Mapping[str, Mapping[DayKey, Day]]  # by schedule
    public_holidays: Mapping[date, str] = field(default_factory=dict)
    named_days: Mapping[str, tuple[date, ...]] = field(default_factory=dict)
    region: str = "US"

    @property
    def schedules(self) -> frozenset[str]:
        """The names in lower case, with "" for the office."""
        return frozenset(self.rules) | {""}

    def is_open(self, at: datetime, schedule: str | None = "") -> bool:
        if schedule is None:
            return True
        moment, today = self._instant(at), self.local(at).date()
        spans = (*self.spans(today - timedelta(1), schedule), *self.spans(today, schedule))
        return any(start <= moment < end for start, end in spans)

    def periods(self, day: date, schedule: str | None = "") -> list[tuple[time, time]]:
        """Those that start on this day. An end that is not after its start is on the next."""
        return [(time(), time())] if schedule is None else self.day(day, schedule).times

    def next_opening(self, at: datetime, schedule: str | None = "") -> datetime | None:
        """The first time after `at` that it opens. None if that is not within a year."""
        starts = (start for start, _ in self._stretches(at, schedule))
        return next((self.local(start) for start in starts if start > self._instant(at)), None)

    def next_closing(self, at: datetime, schedule: str | None = "") -> datetime | None:
        ends = (end for _, end in self._stretches(at, schedule) if end)
        return next((self.local(end) for end in ends if end > self._instant(at)), None)

    def local(self, at: datetime) -> datetime:
        return at.astimezone(self.zone) if at.tzinfo else at.replace(tzinfo=self.zone)

    def usual(self, weekday: int, schedule: str = "") -> Day:
        """A schedule that names no weekday keeps the office's week."""
        own = self.rules.get(schedule, {})
        week = own if any(each in own for each in range(7)) else self.rules.get("", {})
        return week.get(weekday, Day())

    def day(self, day: date, schedule: str = "") -> Day:
        schedule = schedule.casefold()
        office = self._with_exceptions(self.usual(day.weekday()), day, "")
        own = self.rules.get(schedule) if schedule else None
        if not own:
            return office
        usual = self.usual(day.weekday(), schedule)
        if _dated(own, day) or (day in self.public_holidays and PUBLIC_HOLIDAY in own):
            return self._with_exceptions(usual, day, schedule)
        if office.is_exception:
            return office._replace(periods=overlap(usual.periods, office.periods))
        return usual

    def spans(self, day: date, schedule: str = "") -> list[tuple[datetime, datetime]]:
        """In UTC, since Python compares two times of one zone by their clock faces."""
        spans = [
            (self.instant_of(day, start), self.instant_of(day, end))
            for start, end in self.day(day, schedule).periods
        ]
        return [(start, end) for start, end in spans if start < end]

    def instant_of(self, day: date, minutes: int) -> datetime:
        return self._instant(datetime.combine(day, time()) + timedelta(minutes=minutes))

    def _instant(self, at: datetime) -> datetime:
        return self.local(at).astimezone(UTC)

    def _with_exceptions(self, usual: Day, day: date, schedule: str) -> Day:
        rules, holiday = self.rules.get(schedule, {}), self.public_holidays.get(day, "")
        if holiday:
            hours = rules.get(PUBLIC_HOLIDAY, Day()).periods if usual.periods else ()
            usual = Day(hours, holiday, is_exception=True)
        dated = _dated(rules, day)
        if not dated or (dated.only_if_open and not usual.periods):
            return usual
        return Day(dated.periods, dated.reason or holiday, is_exception=True)

    def _stretches(
        self, at: datetime, schedule: str | None
    ) -> Iterator[tuple[datetime, datetime | None]]:
        """Spans that touch are one. The last has no end if it reaches the horizon."""
        if schedule is None:
            return
        today, current = self.local(at).date(), None
        for ahead in range(-1, _HORIZON_DAYS):
            day = today + timedelta(ahead)
            for start, end in self.spans(day, schedule):
                if current and start > current[1]:
                    yield current
                    current = None
                current = (current[0], max(current[1], end)) if current else (start, end)
            if current and current[1] < self.instant_of(day, DAY_MINUTES):
                yield current
                current = None
        if current:
            yield current[0], None


def overlap(some: tuple[Period, ...], others: tuple[Period, ...]) -> tuple[Period, ...]:
    shared = ((max(a, c), min(b, d)) for a, b in some for c, d in others)
    return tuple((start, end) for start, end in shared if start < end)


def _dated(rules: Mapping[DayKey, Day], day: date) -> Day | None:
    return rules.get(day) or rules.get((day.month, day.day))


def _time(minutes: int) -> time:
    return time(*divmod(minutes % DAY_MINUTES, 60))
