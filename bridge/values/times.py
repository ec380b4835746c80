"""Times of day. Morning or afternoon is asked for, never guessed."""

from dataclasses import replace

from bridge.language import Language, rewrite
from bridge.values import numerals, tokens
from bridge.values.expected import INVALID, NOTHING, Progress, Reading
from bridge.values.pack import Times


def read(text: str, language: Language) -> Reading:
    pack = language.values.times
    figures = tokens.in_figures(rewrite(text, pack.rewrites), language)
    clock: dict[str, str] = {}
    afternoon = None
    for attempt in tokens.attempts(figures):
        said = " ".join(token for token in tokens.split(attempt, language) if token != tokens.PAUSE)
        clock = _clock(said, pack) or clock
        if pack.morning.search(said) or pack.afternoon.search(said):
            afternoon = not pack.morning.search(said)
    if not clock:
        return NOTHING if afternoon is None else Reading(Progress.PARTIAL)
    if "hour" not in clock or tokens.ends_correcting(figures, language):
        return Reading(Progress.PARTIAL)
    reading = _judged(clock, afternoon, language)
    if reading.whole and language.values.numbers.open_ended.search(text):
        return replace(reading, progress=Progress.POSSIBLE)
    return reading


def spoken(value: str, language: Language) -> str:
    pack = language.values.times
    hour, minute = map(int, value.split(":"))
    wording = pack.say_minutes if minute > 9 else pack.say_few_minutes if minute else pack.say_hour
    return pack.say_whole.get(value) or wording.format(
        hour=numerals.cardinal(hour % 12 or 12, language),
        minute=numerals.cardinal(minute, language),
        half=pack.say_halves[hour // 12],
    )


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
    hour, minute = divmod((hour * 60 + minute - before) % (24 * 60), 60)
    value = f"{hour:02}:{minute:02}"
    if afternoon is not None:
        return Reading(Progress.COMPLETE, value)
    if not round_the_clock:
        return Reading(Progress.PARTIAL, value, language.values.missing["half_of_day"])
    settled = "keyed" in clock or ("minute" in clock and hour > 12)
    return Reading(Progress.COMPLETE if settled else Progress.POSSIBLE, value)
