"""Times of day. Morning or afternoon is asked for, unless only one of them can be meant."""

from dataclasses import replace

from bridge.language import Language, rewrite
from bridge.values import numerals, tokens
from bridge.values.expected import INVALID, NOTHING, Expected, Progress, Reading
from bridge.values.pack import Times

_HALVES = ("AM", "PM")  # the value so far, when only that has been said
_HALF_A_DAY = 12 * 60
_NEARBY_MINUTES = 3 * 60  # a correction this close to the old time is in the same part of the day


def read(
    text: str, expected: Expected, language: Language, so_far: str, confirming: bool
) -> Reading:
    pack = language.values.times
    figures = tokens.in_figures(rewrite(text, pack.rewrites), language)
    clock: dict[str, str] = {}
    afternoon = None
    for attempt in tokens.attempts(figures):
        said = " ".join(token for token in tokens.split(attempt, language) if token != tokens.PAUSE)
        clock = _clock(said, pack) or clock
        if pack.morning.search(said) or pack.afternoon.search(said):
            afternoon = not pack.morning.search(said)
    if not clock and afternoon is None:
        return NOTHING
    if so_far in _HALVES:
        afternoon, so_far = so_far == _HALVES[1] if afternoon is None else afternoon, ""
    if not clock and not so_far:
        return Reading(Progress.PARTIAL, _HALVES[bool(afternoon)], needs_asking=True)
    if not clock:
        hour, minute = divmod(_minutes(so_far) % _HALF_A_DAY, 60)
        clock = {"hour": str(hour), "minute": str(minute)}
    if "hour" not in clock or tokens.ends_correcting(figures, language):
        return Reading(Progress.PARTIAL)
    reading = _judged(clock, afternoon, language)
    if reading.needs_asking:
        reading = _in_the_likely_half(reading, expected, so_far if confirming else "")
    if reading.whole and language.values.numbers.open_ended.search(text):
        return replace(reading, progress=Progress.POSSIBLE)
    return reading


def spoken(value: str, language: Language) -> str:
    pack = language.values.times
    hour, minute = divmod(_minutes(value), 60)
    wording = pack.say_minutes if minute > 9 else pack.say_few_minutes if minute else pack.say_hour
    return pack.say_whole.get(value) or wording.format(
        hour=numerals.cardinal(hour % 12 or 12, language),
        minute=numerals.cardinal(minute, language),
        half=pack.say_halves[hour // 12],
    )


def _minutes(value: str) -> int:
    hour, minute = map(int, value.split(":"))
    return hour * 60 + minute


def _written(minutes: int) -> str:
    hour, minute = divmod(minutes % (2 * _HALF_A_DAY), 60)
    return f"{hour:02}:{minute:02}"


def _in_the_likely_half(reading: Reading, expected: Expected, corrected: str) -> Reading:
    fitting = [_minutes(reading.value), _minutes(reading.value) + _HALF_A_DAY]
    if expected.between:
        opens, closes = map(_minutes, expected.between)
        day = 2 * _HALF_A_DAY  # the hours may run past midnight
        length = (closes - opens) % day or day
        fitting = [each for each in fitting if (each - opens) % day <= length]
    if corrected and len(fitting) > 1:
        fitting = [each for each in fitting if abs(each - _minutes(corrected)) <= _NEARBY_MINUTES]
    return Reading(Progress.COMPLETE, _written(fitting[0])) if len(fitting) == 1 else reading


def _clock(said: str, pack: Times) -> dict[str, str]:
    for pattern in pack.clocks:
        if found := pattern.search(said):
            return {name: part.replace(" ", "") for name, part in found.groupdict().items() if part}
    return {}


def _judged(clock: dict[str, str], afternoon: bool | None, language: Language) -> Reading:
    hour, minute, before = (int(clock.get(part, 0)) for part in ("hour", "minute", "before"))
    if hour > 23 or max(minute, before) > 59:
        return INVALID
    round_the_clock = hour >= 12 or clock["hour"].startswith("0") or "keyed" in clock
    if afternoon is not None and hour <= 12:
        hour = hour % 12 + 12 * afternoon
    value = _written(hour * 60 + minute - before)
    if afternoon is not None:
        return Reading(Progress.COMPLETE, value)
    if not round_the_clock:
        which = language.values.missing["half_of_day"]
        return Reading(Progress.PARTIAL, value, which, needs_asking=True)
    settled = "keyed" in clock or ("minute" in clock and hour > 12)
    return Reading(Progress.COMPLETE if settled else Progress.POSSIBLE, value)
