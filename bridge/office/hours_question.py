"""What a question about opening hours asks, and about which days and times."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from text_to_num import alpha2digit

from bridge.language import Language, rewrite
from bridge.office.calendar import DAY_MINUTES, Calendar, Period
from bridge.office.pack import Asks, filled_in
from bridge.values.expected import Expected, Kind
from bridge.values.reading import read

_LONGEST_QUESTION_WORDS = 40
_LATEST_BARE_AFTERNOON = 7 * 60  # "at 6" is in the evening, while "at 8" may be either
_PUNCTUATION = re.compile(r"(?<!\d)[:/.]|[:/.](?!\d)|[^\w\s':/.]")


@dataclass(frozen=True)
class HoursQuestion:
    asks: Asks
    takes_a_verdict: bool  # a yes or a no cannot be misunderstood
    dates: tuple[date, ...] = ()
    weekdays: tuple[int, ...] = ()  # of any week
    about_holidays: bool = False
    about_now: bool = False
    is_by_name: bool = False  # "on Saturday" or "on Christmas Day", rather than counted from today
    wants_its_date: bool = False  # people differ on which is "next Friday"
    windows: tuple[Period, ...] = ()  # the time of day, once for each way of reading it


class QuestionReader:
    def __init__(self, calendar: Calendar, today: date, language: Language) -> None:
        self._calendar, self._today, self._language = calendar, today, language
        self._pack = language.calendar.questions

    def question_in(self, words: str) -> HoursQuestion | None:
        """The last one. Every word after its opening must be understood."""
        sentences = self._language.sentences(rewrite(words, self._pack.spellings))
        for at in reversed(range(len(sentences))):
            if self._pack.topic.search(sentences[at]):
                before = self._plain(sentences[at - 1]) if at else ""
                if question := self._question(self._plain(sentences[at]), before):
                    return question
        return None

    def _plain(self, sentence: str) -> str:
        text = rewrite(sentence.lower(), self._language.calendar.named_days.spellings)
        words = _PUNCTUATION.sub(" ", text).split()[-_LONGEST_QUESTION_WORDS:]
        return str(alpha2digit(" ".join(words), self._language.code, threshold=0))

    def _question(self, said: str, before: str) -> HoursQuestion | None:
        pack, day = self._pack, self._day_pattern(f"{before} {said}")
        rest = " ".join(day.sub(" ", said).split())
        clocks = list(pack.clock.finditer(rest))
        for pattern in (pack.clock, *pack.parts_of_day):
            rest = pattern.sub(" ", rest)
        rest = " ".join(rest.split())
        forms = pack.asks.items()
        asks = next(
            (k for k, form in forms if re.fullmatch(filled_in(form, pack.parts), rest)), None
        )
        if not asks:
            return None
        is_yes_or_no = asks in ("is_open", "is_closed") and not pack.no_verdict.search(said)
        parts = [hours for part, hours in pack.parts_of_day.items() if part.search(said)]
        windows = tuple((start * 60, end * 60) for start, end in parts)
        if clocks:
            windows = self._windows(clocks[-1], windows)
            is_yes_or_no = is_yes_or_no and len(clocks) == 1 and bool(windows)
        question: HoursQuestion | None = HoursQuestion(asks, is_yes_or_no, windows=windows)
        mentions = self._last_run(day, said)
        if not mentions and (mentions := self._last_run(day, before)):
            question = HoursQuestion(asks, takes_a_verdict=False, windows=windows)
        for mention in mentions:
            question = question and self._with_day(question, mention)
        return question

    def _day_pattern(self, said: str) -> re.Pattern[str]:
        names = sorted((n for n in self._calendar.named_days if n in said), key=len, reverse=True)
        if not names:
            return self._pack.day
        named = self._pack.named_day.replace("NAME", "|".join(map(re.escape, names)))
        return re.compile(f"{self._pack.day.pattern}|{named}")

    def _last_run(self, day: re.Pattern[str], said: str) -> list[re.Match[str]]:
        """Two days, in "I called on Friday, are you open today or tomorrow?"."""
        run: list[re.Match[str]] = []
        for mention in day.finditer(said):
            joins = run and self._pack.joins_days.fullmatch(said[run[-1].end() : mention.start()])
            run = [*run, mention] if joins else [mention]
        return run

    def _with_day(self, question: HoursQuestion, mention: re.Match[str]) -> HoursQuestion | None:
        kind, said, pack = mention.lastgroup, mention[0], self._pack
        if kind == "now":
            return replace(question, about_now=True)
        if kind == "holidays":
            return replace(question, about_holidays=True)
        if weekdays := self._weekdays(kind, mention):
            return replace(question, weekdays=question.weekdays + weekdays)
        dates = self._dates(kind, mention)
        if not dates:
            return None
        is_next = bool(pack.next_day.search(said))
        is_counted = is_next or pack.this_day.search(said)
        return replace(
            question,
            dates=tuple(dict.fromkeys(question.dates + dates)),
            is_by_name=kind in ("named", "weekday") and not is_counted,
            wants_its_date=is_next or kind in ("date", "named"),
        )

    def _weekdays(self, kind: str | None, mention: re.Match[str]) -> tuple[int, ...]:
        match kind:
            case "weekends":
                return self._pack.weekend
            case "weekdays":
                return tuple(each for each in range(7) if each not in self._pack.weekend)
            case "every_day":
                return tuple(range(7))
            case "each":
                return tuple(day.weekday() for day in self._read(mention["each"]))
        return ()

    def _dates(self, kind: str | None, mention: re.Match[str]) -> tuple[date, ...]:
        today, said = self._today, mention[0]
        if kind == "named":
            coming = (day for day in self._calendar.named_days[mention["named"]] if day >= today)
            return tuple(coming)[:1]
        if kind in ("weekend", "week"):
            monday = today - timedelta(today.weekday() - 7 * bool(self._pack.next_day.search(said)))
            weekdays = self._pack.weekend if kind == "weekend" else range(7)
            week = (monday + timedelta(each) for each in weekdays)
            return tuple(day for day in week if day >= today)
        dates = self._read(said)
        if dates == (today + timedelta(7),) and self._pack.this_day.search(said):
            return (today,)
        return dates

    def _read(self, said: str) -> tuple[date, ...]:
        expected = Expected(Kind.DATE, region=self._calendar.region, today=self._today)
        reading = read(expected, said, self._language, self._today)
        day = date.fromisoformat(reading.value) if reading.whole else None
        return (day,) if day and day.year - self._today.year in range(10) else ()

    def _windows(self, clock: re.Match[str], parts: tuple[Period, ...]) -> tuple[Period, ...]:
        reading = read(Expected(Kind.TIME), clock["time"], self._language)
        if not reading.value:
            return ()
        hour, minute = map(int, reading.value.split(":"))
        first, half = hour * 60 + minute, DAY_MINUTES // 2
        moments = [first or DAY_MINUTES] if reading.whole else [first, first + half]
        if parts and not reading.whole:
            moments = moments[:1] if parts[0][0] < half else moments[1:]
        elif not reading.whole and first < _LATEST_BARE_AFTERNOON:
            moments = moments[1:]
        if clock["until"]:
            return tuple((at - 1, at) for at in moments)
        if clock["before"]:
            return tuple((0, at) for at in moments)
        return tuple((at, max(DAY_MINUTES, at + 1) if clock["after"] else at + 1) for at in moments)
