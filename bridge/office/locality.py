"""Where an office is: its time zone, its public holidays, and the days that have a name there."""

import difflib
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Annotated
from zoneinfo import available_timezones

from dateutil.easter import easter
from pydantic import AfterValidator

from bridge.language import Language, plain, rewrite

# Worked out beforehand, so that a calendar is plain data and needs no clock.
YEARS = range(2020, 2070)


def _time_zone(name: str) -> str:
    zones = {zone.lower(): zone for zone in available_timezones()}
    wanted = name.strip().lower().replace(" ", "_")
    if wanted in zones:
        return zones[wanted]
    in_city = sorted(zone for zone in zones if zone.endswith(f"/{wanted}"))
    close = in_city or difflib.get_close_matches(wanted, zones, 1)
    example = zones[close[0]] if close else "America/New_York"
    raise ValueError(f'expected a time zone such as "{example}", got {name!r}')


def _holiday_place(place: str) -> str:
    country, subdivision = _country_and_subdivision(place)
    return f"{country}-{subdivision}" if subdivision else country


TimeZoneName = Annotated[str, AfterValidator(_time_zone)]
PublicHolidays = Annotated[str, AfterValidator(_holiday_place)]


def holidays_in(place: str, language: Language) -> dict[date, list[str]]:
    """Raises ValueError for a place that the holidays package does not have."""
    import holidays  # slow to import, and many agents have no calendar

    country, subdivision = _country_and_subdivision(place)
    plain_table = holidays.country_holidays(country)
    codes = sorted(each for each in plain_table.supported_languages if each[:2] == language.code)
    own = plain_table.default_language
    # Always named, as the package would otherwise follow the process's locale.
    code = own if own in codes or not codes else codes[-1]
    with warnings.catch_warnings(action="ignore"):  # of years that a lunar calendar lacks
        table = holidays.country_holidays(country, subdivision, YEARS, language=code)
    return {day: table.get_list(day) for day in table}


def day_key(name: str, language: Language) -> str:
    """The form in which the names of days are compared."""
    return plain(rewrite(name.lower(), language.calendar.named_days.spellings))


def named_days(
    names: Iterable[tuple[str, date]], language: Language
) -> dict[str, tuple[date, ...]]:
    """These, and those that every speaker of the language knows."""
    pack = language.calendar.named_days
    given: dict[str, set[date]] = defaultdict(set)
    for name, day in names:
        given[name].add(day)
    days: dict[str, set[date]] = defaultdict(set)
    for name, dates in given.items():
        if not re.search(r"\(.*\)", name):  # "(observed)" is a day off, but not the day itself
            days[day_key(name, language)] |= dates
    for name, (month, day_of_month) in pack.fixed.items():
        days[name] = {date(year, month, day_of_month) for year in YEARS}
    for name, offset in pack.after_easter.items():
        days[name] = {easter(year) + timedelta(offset) for year in YEARS}
    return {name: tuple(sorted(dates)) for name, dates in days.items() if name}


def _country_and_subdivision(place: str) -> tuple[str, str | None]:
    import holidays

    country, _, wanted = place.strip().upper().replace("_", "-").partition("-")
    try:
        if not re.fullmatch("[A-Z]{2,3}", country):
            raise NotImplementedError
        known = {each.upper(): each for each in holidays.country_holidays(country).subdivisions}
    except NotImplementedError:
        raise ValueError(
            f'expected a country such as "US", or a part of one such as "GB-ENG", got {place!r}'
        ) from None
    if wanted and wanted not in known:
        parts = f', or "{country}-" and one of {", ".join(known.values())}' if known else ""
        raise ValueError(f'expected "{country}"{parts}, got {place!r}')
    return country, known.get(wanted)
