"""The words of a flow: its questions, its read-backs, and sentences with their blanks filled."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from bridge.agent import Agent
from bridge.dialogue.reply import About, Ask
from bridge.dialogue.stock import StockReplies
from bridge.flows.definition import BLANK, OPENS, blanks
from bridge.flows.place import Place
from bridge.office.saying import said_periods
from bridge.turns.question import Question
from bridge.values.expected import Expected, Kind
from bridge.values.reading import spelt, spoken

_KEYPAD_AFTER_FAILURES = 2
_MOST_OPTIONS_SAID = 9
_LONGEST_TEXT_WORDS = 60


@dataclass(frozen=True)
class Questions:
    agent: Agent
    stock: StockReplies
    caller_id: str

    def expected(self, place: Place, name: str) -> Expected:
        agent, value = self.agent, self.agent.flow.values[name]
        expected = value.expected(agent.region, self.stock.now.date())
        if value.kind is Kind.NAME:
            return replace(expected, known=tuple(agent.vocabulary))
        periods = self._periods(place) if value.kind is Kind.TIME and value.when_open else []
        if not periods:
            return expected
        opens, closes = periods[0][0], periods[-1][1]
        closes = closes if opens < closes else time.max
        return replace(expected, between=(f"{opens:%H:%M}", f"{closes:%H:%M}"))

    def for_value(self, place: Place) -> Ask:
        name, flow, phrases = place.asking, self.agent.flow, self.agent.language.phrases
        expected, part = self.expected(place, name), place.parts.get(name)
        if self.offers_caller_id(place):
            number = spoken(expected, self.caller_id, self.agent.language)
            lines = self.agent.language.sentences(phrases.offer_caller_id.format(value=number))
            question = Question(lines[-1], expected, confirming=True)
            return _ask(question, lines, place)
        wordings = (flow.steps[step].wording.get(name) for step in reversed(place.path))
        template = next(filter(None, wordings), flow.values[name].ask or "")
        text = " ".join(self.filled(template, place)) or BLANK.sub("", template)
        if expected.kind is Kind.TEXT:
            return _ask(Question(text, open_ended=True, is_brief=expected.short), [text], place)
        if place.heard_lines and not place.failures:  # they have said that it is wrong
            text = phrases.ask_anew.format(name=name.replace("_", " "))
        text = part.missing if part else text
        hints = self.options(place) if place.failures == 1 and expected.choices else []
        question = Question(text, expected, part.value if part else "")
        return _ask(question, [text, *hints, *self._keypad(place, expected)], place)

    def offers_caller_id(self, place: Place) -> bool:
        is_a_phone = self.agent.flow.values[place.asking].kind is Kind.PHONE
        is_fresh = not (place.caller_id_refused or place.failures or place.asking in place.parts)
        return bool(self.caller_id and is_a_phone and is_fresh)

    def read_back(self, place: Place) -> Ask:
        language, expected = self.agent.language, self.expected(place, place.asking)
        phrases, value = language.phrases, place.values[place.asking]
        is_in_doubt = expected.kind is Kind.NAME and place.failures
        said = spelt(value, language) if is_in_doubt else spoken(expected, value, language)
        if expected.kind in (Kind.DIGITS, Kind.CODE):  # "I have four" says too little
            said = f"{place.asking.replace('_', ' ')} {said}"
        wordings = ((phrases.read_back, phrases.is_that_right), *language.flows.read_backs)
        statement, check = wordings[place.read_backs % len(wordings)]
        lines = [statement.format(value=said), check]
        question = Question(check, expected, value, confirming=True)
        return _ask(question, lines + self._keypad(place, Expected(Kind.YES_NO)), place)

    def confirmation(self, place: Place, template: str) -> Ask:
        """After a correction, only the sentences that have changed."""
        language, yes_or_no = self.agent.language, Expected(Kind.YES_NO)
        phrases, lines = language.phrases, self.filled(template, place)
        lines += [] if lines and lines[-1].endswith("?") else [phrases.is_that_right]
        ends_on_a_value = lines[-1] not in (*language.sentences(template), phrases.is_that_right)
        changed = [line for line in lines if line not in place.heard_lines]
        if changed and lines[-1] in place.heard_lines:
            lines, ends_on_a_value = [phrases.lead_in, *changed, phrases.confirm_again], False
        ask = _ask(Question(lines[-1], yes_or_no), lines + self._keypad(place, yes_or_no), place)
        return replace(ask, ends_on_a_value=ends_on_a_value)

    def what_to_change(self, place: Place) -> Ask:
        text = self.agent.language.phrases.what_to_change
        return _ask(Question(text), [text], place)

    def options(self, place: Place) -> list[str]:
        """What the caller may answer, where that can be said."""
        language, value = self.agent.language, self.agent.flow.values.get(place.asking)
        if value and 0 < len(value.choices) <= _MOST_OPTIONS_SAID:
            return [language.phrases.options.format(options=language.either(list(value.choices)))]
        periods = self._periods(place) if value and value.when_open else None
        if periods and self._day(place):
            return [language.phrases.open_that_day.format(periods=said_periods(periods, language))]
        return []

    def earliest(self, place: Place) -> str:
        """The first day, or whole hour, that is open and still to come. Empty if unknown."""
        calendar, now, value = (
            self.agent.calendar,
            self.stock.now,
            self.agent.flow.values[place.asking],
        )
        if not (calendar and value.when_open):
            return ""
        soonest = (now + timedelta(hours=2)).replace(minute=0, second=0, microsecond=0)
        if value.kind is Kind.TIME and (day := self._day(place)):
            soonest = max(soonest, datetime.combine(day, time(), now.tzinfo))
        at = soonest if calendar.is_open(soonest) else calendar.next_opening(soonest)
        if not at or (value.kind is Kind.TIME and at.date() != self._day(place)):
            return ""
        return f"{at:%H:%M}" if value.kind is Kind.TIME else f"{at:%Y-%m-%d}"

    def objection(self, place: Place, name: str) -> list[str]:
        """Why a day or a time will not do."""
        value, phrases = self.agent.flow.values[name], self.agent.language.phrases
        given, day, now = place.values.get(name), self._day(place), self.stock.now
        if not (given and value.when_open and self.agent.calendar):
            return []
        if value.kind is Kind.DATE:
            if (day := date.fromisoformat(given)) < now.date():
                return [phrases.has_passed]
            is_open = self.agent.calendar.periods(day)
            if is_open and day == now.date() and is_open[-1][0] < is_open[-1][1] <= now.time():
                return [phrases.closed_for_today]
            return [] if is_open else [phrases.closed_that_day.format(day=self.said(place, name))]
        at = time.fromisoformat(given)
        if day == now.date() and at <= now.time():
            return [phrases.has_passed]
        if not day or self.agent.calendar.is_open(datetime.combine(day, at)):
            return []
        return self.options(replace(place, asking=name))

    def filled(self, template: str, place: Place) -> list[str]:
        """Its sentences, less any that speak only of values that were not given."""

        def fill(blank: re.Match[str]) -> str:
            name = blank[1].strip()
            if name not in given:
                return self.agent.language.phrases.not_given.format(name=name.replace("_", " "))
            return self.said(place, name) if name != OPENS else self.stock.opens()

        given = {OPENS, *place.unconfirmed, *filter(place.values.get, place.values)}
        sentences = self.agent.language.sentences(template)
        return [
            BLANK.sub(fill, each) for each in sentences if not blanks(each) or blanks(each) & given
        ]

    def said(self, place: Place, name: str) -> str:
        language, value = self.agent.language, place.values.get(name, "")
        if name in place.unconfirmed:
            return language.phrases.as_given.format(name=name.replace("_", " "))
        expected = self.expected(place, name)
        if expected.kind is Kind.TEXT:
            return " ".join(value.rstrip(".").split()[:_LONGEST_TEXT_WORDS])
        return spoken(expected, value, language)

    def _keypad(self, place: Place, expected: Expected) -> list[str]:
        language, choices = self.agent.language, expected.choices[:_MOST_OPTIONS_SAID]
        if place.failures < _KEYPAD_AFTER_FAILURES:
            return []
        press = language.phrases.press_for
        keys = [press.format(key=key, option=each[0]) for key, each in enumerate(choices, 1)]
        return keys or list(filter(None, [language.flows.keypad.get(expected.kind)]))

    def _day(self, place: Place) -> date | None:
        values = self.agent.flow.values
        days = (n for n in place.needed if values[n].kind is Kind.DATE and values[n].when_open)
        given = [place.values[name] for name in days if place.values.get(name)]
        return date.fromisoformat(given[-1]) if given else None

    def _periods(self, place: Place) -> list[tuple[time, time]]:
        """Until the day is known, those of the next day that has any."""
        if not (calendar := self.agent.calendar):
            return []
        day = self._day(place) or (calendar.next_opening(self.stock.now) or self.stock.now).date()
        return list(calendar.periods(day))


def _ask(question: Question, lines: list[str], place: Place) -> Ask:
    return Ask(About.VALUE, question, tuple(lines), place=place)
