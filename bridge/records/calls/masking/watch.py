"""Following a live call to learn what in it is secret, often only after it has been said.

An utterance is secret if it answers a secret question, names or gives a secret value, or is part
of a card number. So is what follows it until the caller says something else: that is the read-back.
"""

import contextlib
import math
import re
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, field

from bridge import commands, events
from bridge.agent import Agent
from bridge.core import Core
from bridge.flows.definition import blanks
from bridge.records.calls.masking import cards
from bridge.records.calls.masking.mask import (
    SHORTEST_TELLING_DIGITS,
    Level,
    Mask,
    Secrecy,
    words_of,
)
from bridge.records.calls.masking.numbers import Run, runs
from bridge.records.calls.recording import Interval
from bridge.records.calls.steps import Step
from bridge.turns.question import as_word
from bridge.values.expected import Kind
from bridge.values.reading import spelt, spoken

_BETWEEN_PARTS_SECONDS = 30.0
_BETWEEN_KEYS_SECONDS = 5.0
_MOST_KEYS_AT_ONCE = 60
_MOST_UTTERANCES_A_TURN = 300
_SHORTEST_PART_AMONG_WORDS = 3
_MOST_WORDS_BESIDE_A_BARE_PART = 3
_SHORTEST_TELLING_SECONDS = 2.0
_PLAIN_ANSWERS = ("yes", "no", "okay", "thanks", "hello", "goodbye", "hold_on")


@dataclass(eq=False)
class _Utterance:
    start: float
    end: float
    asked: str
    is_confirming: bool
    spans: list[commands.Span] = field(default_factory=list)  # none if it was keyed
    hearings: list[str] = field(default_factory=list)
    level: Level = Level.KNOWN
    is_of_a_card: bool = False
    is_recognised: bool = False  # all of it, even if it had no words
    digits: str = ""  # all that its latest hearing has


class Watch:
    def __init__(self, agent: Agent, core: Core | None) -> None:
        self.secrecy, self._agent, self._core = Secrecy(agent), agent, core
        self.mask = self._card_mask = Mask(self.secrecy)
        self._utterances: list[_Utterance] = []
        self._secret: set[_Utterance] = set()
        self._by_span: dict[commands.Span, _Utterance] = {}
        self._by_job: dict[int, _Utterance] = {}
        self._parts: deque[tuple[_Utterance, cards.Part]] = deque(maxlen=cards.LONGEST)
        self._turn: list[_Utterance] = []
        self._last_turn: list[_Utterance] = []
        self._cards: set[str] = set()
        self._values: set[tuple[str, str]] = set()
        self._asked, self._is_confirming = "", False
        self._sounding_since: float | None = None
        self._named: tuple[_Utterance, Level] | None = None  # whose value may be yet to come
        self._is_stale = self.has_heard_words = False

    def follow(self, step: Step) -> None:
        self._follow_the_event(step)
        for command in step.commands:
            if isinstance(command, commands.Recognise):
                self._by_job[command.job] = self._joined(command.spans)
        if any(isinstance(remark, commands.TurnTaken) for remark in step.remarks):
            self._last_turn, self._turn = self._turn, []
        if self._core:
            self._look_into(self._core)
        self._refresh()

    def close(self, at: float) -> None:
        """The call may have ended halfway through a secret."""
        if self._sounding_since is not None:
            self._begin(self._sounding_since, at)
        heard = [each for each in self._utterances[-cards.LONGEST :] if each.hearings]
        fours = [(u, part) for u, part in self._parts if not len(part.digits) % cards.GROUP]
        is_begun = sum(len(part.digits) for _, part in fours) >= 2 * cards.GROUP
        if is_begun and fours[-1][0] in heard[-1:] and not fours[-1][0].asked:
            self._hide_as_a_card(fours)
        self._refresh()
        self._hide_secrets_in_pieces()
        self._refresh()

    def levels(self) -> list[tuple[float, Level]]:
        """From when on each level holds."""
        changes = [(-math.inf, Level.KNOWN)]
        for each in self._utterances:
            if each.level or each.hearings:
                changes.append((max(each.start, changes[-1][0]), each.level))
        return changes

    def silences(self, since: float, now: float | None) -> list[Interval]:
        """Until the call is over, and `now` is None, what may yet become a card number is one."""
        is_open = now and self._parts and now - self._parts[-1][0].end < _BETWEEN_PARTS_SECONDS
        doubtful = {utterance for utterance, _ in self._parts} if is_open else set()
        found, until = [], math.inf
        for each in reversed(self._utterances):
            if until < since:
                break
            if each.level or each in doubtful or self._repeats_a_secret(each):
                found.append((each.start, max(until, each.end)))
                continue
            is_long = each.end - each.start >= _SHORTEST_TELLING_SECONDS
            if now is None and is_long and not each.is_recognised:
                found.append((each.start, each.end))  # nobody can say what is in it
            if each.hearings:
                until = each.start
        return found

    def hides_sound(self, end: float) -> bool:
        """The sound that ends there on the present line's tape."""
        utterance = next((u for span, u in self._by_span.items() if span.end == end), None)
        return bool(utterance and (utterance.level or self._repeats_a_secret(utterance)))

    def without_cards(self, name: str, value: str) -> str:
        """A phone number may have run into another number, and a message is no use without it."""
        described = self._agent.flow.values.get(name)
        if described and described.kind is Kind.PHONE:
            digits = "".join(filter(str.isdecimal, value))
            if not any(digits in card and cards.is_surely_a_card(card) for card in self._cards):
                return value
        return self._card_mask.text(value)

    def _hide_secrets_in_pieces(self) -> None:
        """Keys, or a digit or two at a time, are too little to be known one by one."""
        owners = [each for each in self._utterances for _ in each.digits]
        digits = "".join(each.digits for each in self._utterances)
        for number in self.mask.numbers:
            places = re.finditer(number, digits) if len(number) >= SHORTEST_TELLING_DIGITS else ()
            for place in places:
                pieces = set(owners[place.start() : place.end()])
                for each in pieces:
                    if len(pieces) > 1 or not each.spans:
                        self._hide(each, Level.NUMBERS)

    def _repeats_a_secret(self, utterance: _Utterance) -> bool:
        return any(self.mask.text(text) != text for text in utterance.hearings)

    def _follow_the_event(self, step: Step) -> None:
        match step.event:
            case events.CameBack():
                self._by_span.clear()
            case events.SpeechStarted() if self._sounding_since is None:
                self._sounding_since = step.at
            case events.SpeechPaused(span, quiet):
                start = min(step.at - quiet - span.seconds, self._sounding_since or math.inf)
                self._by_span[span] = utterance = self._begin(start, step.at)
                utterance.spans.append(span)
                self._sounding_since = None
            case events.Recognised(job, transcript) if job in self._by_job:
                self._by_job[job].is_recognised = True
                if transcript.text:
                    self._heard(self._by_job[job], transcript.text)
            case events.KeyPressed(key):
                self._keyed(step.at, as_word(key))
            case events.Acted(_, result):
                for name in result.values.keys() & self.secrecy.kinds.keys():
                    self._learn(name, result.values[name])

    def _begin(self, start: float, end: float) -> _Utterance:
        utterance = _Utterance(start, end, self._asked, self._is_confirming)
        self._utterances.append(utterance)
        self._turn.append(utterance)
        del self._turn[:-_MOST_UTTERANCES_A_TURN]
        if kind := self.secrecy.kinds.get(self._asked):
            self._hide(utterance, Level.of(kind))
        return utterance

    def _joined(self, spans: tuple[commands.Span, ...]) -> _Utterance:
        """Sounds that are recognised together are one utterance from then on."""
        first, *others = dict.fromkeys(self._by_span[span] for span in spans)
        for other in others:
            self._hide(first, other.level)
            first.end, first.is_of_a_card = other.end, first.is_of_a_card or other.is_of_a_card
            first.is_recognised &= other.is_recognised
            first.spans += other.spans
            first.hearings += other.hearings
            self._by_span |= dict.fromkeys(other.spans, first)
            self._forget_parts_of(other)
            self._turn.append(first)
            at = bisect_right(self._utterances, other.start, key=lambda each: each.start)
            with contextlib.suppress(ValueError):
                del self._utterances[self._utterances.index(other, max(0, at - cards.LONGEST))]
        return first

    def _keyed(self, at: float, word: str) -> None:
        last = self._turn[-1] if self._turn else None
        goes_on = last and not last.spans and at - last.end < _BETWEEN_KEYS_SECONDS
        if last and goes_on and len(last.hearings[-1].split()) < _MOST_KEYS_AT_ONCE:
            last.end = at
            self._heard(last, f"{last.hearings.pop()} {word}")
        else:
            self._heard(self._begin(at, at), word)

    def _heard(self, utterance: _Utterance, text: str) -> None:
        utterance.hearings.append(text)
        self.has_heard_words = utterance.is_recognised = True
        if kind := self.secrecy.kinds.get(utterance.asked):
            is_plain = all(self._is_plain(each, utterance) for each in utterance.hearings)
            is_the_value = kind is Kind.YES_NO or utterance.is_of_a_card
            utterance.level = Level.KNOWN if is_plain and not is_the_value else Level.of(kind)
        found = runs(text, self._agent.language)
        utterance.digits = "".join(run.certain_digits for run in found)
        other_words = len(words_of(text)) - sum(len(run.tokens) for run in found)
        is_bare = other_words <= _MOST_WORDS_BESIDE_A_BARE_PART
        self._look_for_the_named_value(utterance, is_bare)
        self._look_for_a_name(utterance, text)
        self._is_stale |= bool(utterance.level)
        self._look_for_a_card(utterance, found, is_bare)

    def _look_for_a_name(self, utterance: _Utterance, text: str) -> None:
        """A secret is named in "my booking at three", but there are too few digits to give it."""
        said = f" {' '.join(words_of(text))} "
        for name, kind in self.secrecy.kinds.items():
            value, level = self._agent.flow.values[name], Level.of(kind)
            if any(f" {' '.join(words_of(each))} " in said for each in (name, *value.called)):
                self._named = utterance, level
                enough = min(value.length or SHORTEST_TELLING_DIGITS, SHORTEST_TELLING_DIGITS)
                if level is Level.WORDS or len(utterance.digits) >= enough:
                    self._hide(utterance, level)

    def _look_for_the_named_value(self, utterance: _Utterance, is_bare: bool) -> None:
        """It may follow its name after a pause or a reply, and in several parts."""
        if not self._named or self._named[0] is utterance:
            return
        (before, level), self._named = self._named, None
        if utterance.asked != before.asked or utterance.start - before.end > _BETWEEN_PARTS_SECONDS:
            return
        if level is Level.WORDS:
            if not self._is_plain(utterance.hearings[-1], utterance):
                self._hide(utterance, level)
        elif len(utterance.digits) >= (1 if is_bare else SHORTEST_TELLING_DIGITS):
            if before.digits and is_bare:
                self._hide(before, level)
            if is_bare or not before.level:
                self._hide(utterance, level)
                self._named = utterance, level
        elif not before.level and self._is_plain(utterance.hearings[-1], utterance):
            self._named = before, level  # "hold on"

    def _is_plain(self, text: str, utterance: _Utterance) -> bool:
        is_a_key_for_it = utterance.is_confirming and text in (as_word("1"), as_word("2"))
        language = self._agent.language
        is_a_word_for_it = language.intent(text) in _PLAIN_ANSWERS and not runs(text, language)
        return is_a_key_for_it or is_a_word_for_it

    def _look_for_a_card(self, utterance: _Utterance, found: list[Run], is_bare: bool) -> None:
        self._forget_parts_of(utterance)
        value = self._agent.flow.values.get(utterance.asked)
        is_a_phone = value is not None and value.kind is Kind.PHONE
        for run in found:
            digits = run.certain_digits
            if run.is_a_phone_abroad or (is_a_phone and len(digits) in cards.PHONE_LENGTHS):
                continue
            if not (is_bare or len(digits) >= _SHORTEST_PART_AMONG_WORDS):
                continue
            if self._parts and utterance.start - self._parts[-1][0].end > _BETWEEN_PARTS_SECONDS:
                self._parts.clear()
            self._parts.append((utterance, cards.Part(digits, is_bare, utterance.asked)))
            if count := cards.parts_of_a_card([part for _, part in self._parts]):
                self._hide_as_a_card(list(self._parts)[-count:])
            elif cards.is_a_card(digits):
                self._hide_as_a_card([self._parts[-1]])

    def _forget_parts_of(self, utterance: _Utterance) -> None:
        kept = [pair for pair in self._parts if pair[0] is not utterance]
        self._parts = deque(kept, cards.LONGEST)

    def _hide_as_a_card(self, found: list[tuple[_Utterance, cards.Part]]) -> None:
        parts = [part for _, part in found]
        for utterance, _ in found:
            utterance.is_of_a_card = True
            self._hide(utterance, Level.NUMBERS)
        self._cards.add("".join(part.digits for part in parts))

    def _hide(self, utterance: _Utterance, level: Level) -> None:
        if level:
            utterance.level, self._is_stale = max(utterance.level, level), True
            self._secret.add(utterance)

    def _look_into(self, core: Core) -> None:
        conversation, kinds = core.conversation, self.secrecy.kinds
        ask = conversation.situation.ask.step
        place = ask.place if ask else None
        self._asked = place.asking if place else ""
        self._is_confirming = bool(ask and ask.question.wants_yes_or_no)
        if place and not self._asked:  # whoever corrects a confirmation says its values again
            confirmed = blanks(self._agent.flow.steps[place.step].confirm) & kinds.keys()
            self._asked = max(sorted(confirmed), key=lambda n: Level.of(kinds[n]), default="")
        for each in filter(
            None, (place, conversation.memos.place, conversation.current.reply.place)
        ):
            given = {name: part.value for name, part in each.parts.items()} | dict(each.values)
            for name in given.keys() & kinds.keys():
                if self._learn(name, given[name]):
                    self._hide_the_turn_that_gave(name, given[name])

    def _hide_the_turn_that_gave(self, name: str, value: str) -> None:
        """Where the value stands plainly among other words, those need no masking."""
        level, language = Level.of(self.secrecy.kinds[name]), self._agent.language
        turn = self._last_turn
        said = (run for each in turn for text in each.hearings[-1:] for run in runs(text, language))
        if level is Level.WORDS or not any(run.certain_digits == value for run in said):
            for utterance in turn:
                self._hide(utterance, level)

    def _learn(self, name: str, value: str) -> bool:
        is_new = bool(value) and (name, value) not in self._values
        self._values.add((name, value))
        self._is_stale |= is_new
        return is_new

    def _refresh(self) -> None:
        if not self._is_stale:
            return
        self._is_stale, language = False, self._agent.language
        today = self._core.conversation.stock.now.date() if self._core else None
        numbers, wordings = set(), set()
        for name, value in self._values:
            if Level.of(self.secrecy.kinds[name]) is Level.NUMBERS:
                numbers.add("".join(filter(str.isdecimal, value)))
                continue
            wordings.add(words_of(value))
            expected = self._agent.flow.values[name].expected(self._agent.region, today)
            with contextlib.suppress(ValueError, LookupError):  # a part cannot always be said
                wordings.add(words_of(spelt(value, language)))
                wordings.add(words_of(spoken(expected, value, language)))
        phrases = {text: u.level for u in self._secret if u.level for text in u.hearings}
        numbers |= self._cards
        self.mask = Mask(
            self.secrecy, frozenset(numbers - {""}), frozenset(wordings - {()}), phrases
        )
        of_cards = (u for u in self._secret if u.is_of_a_card)
        bare = {
            text: Level.NUMBERS for u in of_cards for text in u.hearings if not _has_words(text)
        }
        self._card_mask = Mask(self.secrecy, frozenset(self._cards), phrases=bare)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))
