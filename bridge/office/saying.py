"""Days and hours in the written forms that a voice reads well."""

from collections.abc import Sequence
from datetime import date, datetime, time

from bridge.language import Language
from bridge.values import dates
from bridge.values.expected import Expected, Kind

_WEEK = 7


def said_moment(at: datetime, now: datetime, language: Language, region: str = "US") -> str:
    """Such as "tomorrow at 9 am", by the clock of `at`'s zone."""
    today = (now.astimezone(at.tzinfo) if now.tzinfo and at.tzinfo else now).date()
    day = said_day(at.date(), today, language, region)
    return language.calendar.say.moment.format(day=day, time=said_time(at.time(), language))


def said_periods(periods: Sequence[tuple[time, time]], language: Language) -> str:
    """Such as "from 9 am to 5 pm". Empty for none."""
    say = language.calendar.say
    return _listed(
        [
            say.period.format(start=said_time(start, language), end=said_time(end, language))
            if start != end
            else say.all_day
            for start, end in periods
        ],
        language,
    )


def said_time(clock: time, language: Language) -> str:
    say = language.calendar.say
    wording = say.hour_and_minutes if clock.minute else say.hour
    return language.values.times.say_whole.get(f"{clock:%H:%M}") or wording.format(
        hour=clock.hour % 12 or 12, minute=clock.minute, half=say.halves[clock.hour // 12]
    )


def said_day(day: date, today: date, language: Language, region: str, dated: bool = False) -> str:
    """With its date if `dated`, or if the weekday alone would not tell which."""
    say, ahead = language.calendar.say, (day - today).days
    weekday = language.values.dates.weekdays[day.weekday()][0]
    if ahead in (0, 1):
        return say.tomorrow if ahead else say.today
    if 0 < ahead < _WEEK and not dated:
        return say.on_days.format(days=weekday)
    spoken = dates.spoken(f"--{day:%m-%d}", Expected(Kind.DATE, region=region), language)
    return say.on_date.format(weekday=weekday, date=spoken)


def said_weekdays(weekdays: Sequence[int], language: Language) -> str:
    """Such as "Monday to Friday" or "on Saturdays and Sundays"."""
    say = language.calendar.say
    names = [language.values.dates.weekdays[each][0] for each in weekdays]
    if len(names) == _WEEK:
        return say.every_day
    if len(names) > 2 and weekdays[-1] - weekdays[0] == len(names) - 1:
        return say.day_range.format(first=names[0], last=names[-1])
    each = [say.each_weekday.format(weekday=name) for name in names]
    return say.on_days.format(days=_listed(each, language))


def _listed(items: Sequence[str], language: Language) -> str:
    if len(items) < 2:
        return "".join(items)
    return language.calendar.say.pair.format(first=", ".join(items[:-1]), last=items[-1])
