"""Answering "Are you open today?" from the calendar."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from bridge.language import Language
from bridge.office.calendar import DAY_MINUTES, PUBLIC_HOLIDAY, Calendar, Day, Period, overlap
from bridge.office.hours_question import HoursQuestion, QuestionReader
from bridge.office.saying import said_day, said_moment, said_periods, said_time, said_weekdays

_MOST_DAYS_ONE_BY_ONE = 3


@dataclass(frozen=True)
class HoursAnswer:
    lines: tuple[str, ...]
    outranks_documents: bool  # it rests on today's date or an exception, which no document knows


def hours_answer(
    words: str, calendar: Calendar, now: datetime, language: Language
) -> HoursAnswer | None:
    """None unless the words ask when the business itself is open."""
    if not language.calendar.questions.topic.search(words):
        return None
    now = calendar.local(now)
    question = QuestionReader(calendar, now.date(), language).question_in(words)
    return _Answering(question, calendar, now, language).answer() if question else None


class _Answering:
    def __init__(
        self, question: HoursQuestion, calendar: Calendar, now: datetime, language: Language
    ) -> None:
        self._question, self._calendar, self._language = question, calendar, language
        self._now, self._today, self._say = now, now.date(), language.calendar.say

    def answer(self) -> HoursAnswer | None:
        question = self._question
        if question.about_holidays:
            return self._about_holidays()
        if question.weekdays:
            return self._about_any_week({*question.weekdays, *map(date.weekday, question.dates)})
        if question.dates and not (question.asks == "next_opening" and self._is_only_today):
            return self._about_dates()
        if question.asks == "hours" and not question.about_now:
            return self._about_the_whole_week()
        is_open = self._calendar.is_open(self._now)
        is_past = question.windows and None in self._open_on(self._today)  # "in the morning"
        if question.asks == "next_opening" or (
            question.asks == "opening" and (is_past or not is_open)
        ):
            lines = self._present() if is_open else []
            return self._reply([], lines + self._reopening(self._now) or self._present())
        if question.asks in ("is_open", "is_closed") and not question.windows:
            return self._reply([is_open], self._present())
        self._question = replace(question, dates=(self._today,))
        return self._about_dates()

    @property
    def _is_only_today(self) -> bool:
        return self._question.dates == (self._today,)

    def _reply(
        self, is_open: Iterable[bool | None], lines: list[str], outranks: bool = True
    ) -> HoursAnswer:
        """With a yes or a no only if it holds for every day and every reading of the time."""
        verdicts = set(is_open)
        if self._question.takes_a_verdict and verdicts in ({True}, {False}):
            agrees = (True in verdicts) == (self._question.asks == "is_open")
            lines = [(self._say.yes if agrees else self._say.no).format(line=lines[0]), *lines[1:]]
        return HoursAnswer(tuple(line[0].upper() + line[1:] for line in lines), outranks)

    def _about_holidays(self) -> HoursAnswer | None:
        if not self._calendar.public_holidays:
            return None
        day = self._calendar.rules[""].get(PUBLIC_HOLIDAY, Day())
        line = self._hours(day, self._say.on_holidays)
        return self._reply(self._usually_open(day), [line], outranks=False)

    def _about_any_week(self, weekdays: Iterable[int]) -> HoursAnswer:
        alike: dict[tuple[Period, ...], list[int]] = {}
        for weekday in sorted(weekdays):
            alike.setdefault(self._calendar.usual(weekday).periods, []).append(weekday)
        days = [Day(periods) for periods in sorted(alike, key=lambda periods: not periods)]
        lines = [self._hours(d, said_weekdays(alike[d.periods], self._language)) for d in days]
        verdicts = (each for day in days for each in self._usually_open(day))
        return self._reply(verdicts, lines, outranks=False)

    def _about_the_whole_week(self) -> HoursAnswer:
        lines = list(self._about_any_week(range(7)).lines)
        is_unusual = self._is_unusual(self._today)
        return self._reply([], lines + (self._on(self._today) if is_unusual else []), is_unusual)

    def _about_dates(self) -> HoursAnswer:
        question, dates = self._question, self._question.dates
        unusual = [day for day in dates if self._is_unusual(day)]
        if len(dates) > _MOST_DAYS_ONE_BY_ONE:
            usual = [day.weekday() for day in dates if day not in unusual]
            self._question = replace(question, takes_a_verdict=False)
            lines = [*self._about_any_week(usual).lines] if usual else []
            return self._reply([], lines + [line for day in unusual for line in self._on(day)])
        lines = [line for day in dates for line in self._on(day)]
        if not any(map(self._is_yet_open_on, dates)):
            after = self._calendar.instant_of(max(dates), 0)
            lines += self._reopening(max(after, self._now))
        verdicts = (each for day in dates for each in self._open_on(day))
        return self._reply(verdicts, lines, bool(unusual) or not question.is_by_name)

    def _is_unusual(self, day: date) -> bool:
        hours = self._calendar.day(day)
        return hours.periods != self._calendar.usual(day.weekday()).periods or bool(
            hours.is_exception and hours.reason
        )

    def _usually_open(self, day: Day) -> list[bool | None]:
        """None where the small hours could be meant of either night."""
        windows = self._question.windows or ((0, DAY_MINUTES),)
        late = tuple((start - DAY_MINUTES, end - DAY_MINUTES) for start, end in day.periods)
        return [
            True if overlap(day.periods, (each,)) else None if overlap(late, (each,)) else False
            for each in windows
        ]

    def _open_on(self, day: date) -> list[bool | None]:
        """None for a time that has passed, or that is open only by another day's hours."""
        if not self._question.windows:
            return [self._is_yet_open_on(day)]
        calendar, now = self._calendar, self._now.astimezone(UTC)
        spans = [span for ahead in (-1, 0, 1) for span in calendar.spans(day + timedelta(ahead))]
        verdicts: list[bool | None] = []
        for window, usually in zip(
            self._question.windows, self._usually_open(calendar.day(day)), strict=True
        ):
            start, end = (calendar.instant_of(day, minutes) for minutes in window)
            is_open = any(max(opens, start, now) < min(closes, end) for opens, closes in spans)
            is_plain = bool(usually) if is_open else usually is not None
            verdicts.append(is_open if is_plain and end > now else None)
        return verdicts

    def _is_yet_open_on(self, day: date) -> bool:
        if day == self._today and self._calendar.is_open(self._now):
            return True
        return any(end > self._now for _, end in self._calendar.spans(day))

    def _on(self, day: date) -> list[str]:
        calendar, say, language = self._calendar, self._say, self._language
        hours, spans = calendar.day(day), calendar.spans(day)
        said = said_day(day, self._today, language, calendar.region, self._question.wants_its_date)
        if day == self._today:
            is_still_last_night = calendar.is_open(self._now) and not (
                spans and spans[0][0] <= self._now
            )
            if is_still_last_night:
                return self._present() + ([self._hours(hours, said)] if spans else [])
            if spans and not self._is_yet_open_on(day):
                return [say.closed_since.format(time=said_time(hours.times[-1][1], language))]
        if len(hours.times) == 1 and self._question.asks == "closing":
            opens, closes = hours.times[0]
            if opens != closes:
                return [say.closes.format(day=said, time=said_time(closes, language))]
        return [self._hours(hours, said)]

    def _hours(self, day: Day, said: str) -> str:
        if day.periods:
            return self._say.open.format(day=said, hours=said_periods(day.times, self._language))
        wording = self._say.closed_for if day.reason else self._say.closed
        return wording.format(day=said, reason=day.reason)

    def _present(self) -> list[str]:
        calendar, say, now = self._calendar, self._say, self._now
        if not calendar.is_open(now):
            today = calendar.day(self._today)
            closed = say.closed_now if today.periods else self._hours(today, say.today)
            return [closed, *self._reopening(now)]
        closing = calendar.next_closing(now)
        if not closing:
            return [say.open_now_for_good]
        is_soon = closing - now < timedelta(1)
        until = said_time(closing.time(), self._language) if is_soon else self._moment(closing)
        return [say.open_now.format(time=until)]

    def _reopening(self, after: datetime) -> list[str]:
        opening = self._calendar.next_opening(after)
        if not opening:
            return []
        spans = self._calendar.spans(self._today)
        is_todays_first = spans and spans[0][0] == opening.astimezone(UTC)
        wording = self._say.opens if is_todays_first else self._say.opens_again
        return [wording.format(moment=self._moment(opening))]

    def _moment(self, at: datetime) -> str:
        return said_moment(at, self._now, self._language, self._calendar.region)
