"""A turn inside a flow: a value, several, a correction, or a yes or no to what was read back."""

from dataclasses import replace

from bridge.agent import Agent
from bridge.dialogue.reply import Ask, Reply, Situation
from bridge.flows.consent import agrees
from bridge.flows.definition import DECLINED, blanks
from bridge.flows.place import Place
from bridge.flows.walk import Walk
from bridge.language import plain
from bridge.turns.keys import without_keys
from bridge.turns.question import Question
from bridge.values.expected import NOTHING, Kind, Progress, Reading
from bridge.values.reading import yes_or_no

_SHORTEST_ADDITION_WORDS = 7


class StepAnswers:
    def __init__(self, agent: Agent, walk: Walk) -> None:
        self._flow, self._language, self._walk = agent.flow, agent.language, walk
        self._pack, self._phrases = agent.language.flows, agent.language.phrases
        self._questions, self._gleaning = walk.questions, walk.gleaning

    def reply_to(self, words: str, ask: Ask, place: Place, heard: bool) -> Reply | None:
        """None if the words are not about the step. `heard` is whether `ask` was all played."""
        if not place.asking:
            return self._to_confirmation(words, ask, place, heard)
        if self.is_consent(words, ask) or self._says_it_again(words, ask):
            value = ask.question.so_far or self._questions.caller_id
            place = place.given({place.asking: value}).settling([place.asking])
            place = replace(place, read_backs=place.read_backs + bool(ask.question.so_far))
            return self._walk.go_on(place) if heard else ask.again()
        if ask.question.wants_yes_or_no and not (ask.question.confirming or heard):
            return ask.again() if yes_or_no(words, self._language) else None
        return self._to_value(words, ask, place, heard)

    def is_consent(self, words: str, ask: Ask) -> bool:
        assert ask.place
        question, answer = ask.question, yes_or_no(words, self._language)
        if question.confirming and not question.so_far and answer != "no":  # the caller ID
            said = plain(words)
            is_negated = self._language.words.pivotal.intersection(said.split())
            objects = is_negated or self._pack.finds_fault.search(said)
            if self._pack.this_number.search(said) and not objects:
                return True
        if question.confirming and self._language.intent(words) == "call_back":
            gives_no_other = question.value_in(words, self._language) == NOTHING
            return bool(self._language.values.answers.yes.match(plain(words))) and gives_no_other
        wants_consent = question.confirming or (question.wants_yes_or_no and not ask.place.asking)
        return wants_consent and agrees(words, ask, self._language)

    def to_text(self, words: str, place: Place) -> Reply:
        place = self._gleaning.with_others(place, words, only_new=True)
        return self._walk.go_on(place.given({place.asking: without_keys(words)}))

    def adding(self, words: str, place: Place) -> Reply | None:
        """A whole sentence that answers nothing goes on with the text that came before."""
        texts = self._walk.texts(place)
        if not (texts and place.asking and len(words.split()) >= _SHORTEST_ADDITION_WORDS):
            return None
        place = place.given({texts[-1]: f"{place.values[texts[-1]]} {words}"})
        return self._walk.go_on(place).after(self._phrases.added)

    def by_default(self, words: str, place: Place) -> Reply | None:
        """ "As soon as possible", or "the same time"."""
        name, values, said = place.asking, self._flow.values, plain(words)
        if not name or values[name].kind not in (Kind.DATE, Kind.TIME):
            return None
        alike = [
            given for each, given in place.values.items() if values[each].kind is values[name].kind
        ]
        value = alike[-1] if alike and self._pack.the_same.search(said) else ""
        if self._pack.earliest.search(said):
            value = self._questions.earliest(place)
        place = place.given({name: value})
        return self._walk.go_on(place).after(*self._noted(place, [name])) if value else None

    def recalling(self, words: str, place: Place | None) -> list[str]:
        """ "What was the reference again?" Only what this caller has given or been told."""
        if not (place and self._pack.recalls.search(plain(words))):
            return []
        names = self._gleaning.named(replace(place, needed=tuple(place.settled)), words)
        said = {
            name: self._questions.said(place, name)
            for name in sorted(names)[:1]
            if place.values[name]
        }
        return [
            self._phrases.your_value.format(name=n.replace("_", " "), value=v)
            for n, v in said.items()
        ]

    def skipping(self, place: Place) -> Reply | None:
        if not any(place.asking in self._flow.steps[step].optional for step in place.path):
            return None
        return self._walk.go_on(place.given({place.asking: ""}).settling([place.asking]))

    def not_understood(self, ask: Ask, place: Place) -> Reply:
        if not place.asking:
            if ask.question.wants_yes_or_no:
                return self._again(place, self._phrases.unclear)
            return self._walk.go_on(place.failing())
        if ask.question.confirming:
            return self._again(place, self._phrases.unclear)
        return self._again(self._to_be_spelt(place, ask.question.so_far), self._phrases.unclear)

    def keeping(self, words: str, ask: Ask, place: Place) -> Ask:
        """The same question, with whatever part of the value came before a "hold on"."""
        reading = ask.question.value_in(words, self._language)
        if ask.question.wants_yes_or_no or not reading.value:
            return ask
        if reading.whole:
            return self._questions.read_back(place.given({place.asking: reading.value}))
        return self._questions.for_value(place.given_part(place.asking, reading))

    def amending(self, words: str, situation: Situation) -> Reply | None:
        """ "Actually, Wednesday", when Tuesday has just been booked."""
        done = situation.place
        is_a_correction = self._language.values.corrections.amend.search(words)
        if not (done and done.amend and situation.follows_a_change and is_a_correction):
            return None
        place = replace(self._walk.fresh(done.amend, words, situation), path=(done.amend,))
        said = set(self._gleaning.with_others(place, words).values.values())
        is_new = said.difference(done.values.values())
        return self._walk.begin(done.amend, words, situation) if is_new else None

    def _says_it_again(self, words: str, ask: Ask) -> bool:
        """ "Yes, 555 0199." """
        question, yes = ask.question, self._language.values.answers.yes
        if not (question.confirming and question.so_far and yes.match(plain(words))):
            return False
        again = question._replace(so_far="").value_in(words, self._language)
        is_all = not self._language.patterns.goes_on.search(words)
        return again.whole and again.value == question.so_far and is_all

    def _to_value(self, words: str, ask: Ask, before: Place, heard: bool) -> Reply | None:
        name, question = before.asking, ask.question
        place = self._gleaning.with_others(before, words)
        corrected = [
            each
            for each in before.needed
            if each in before.values and place.values.get(each) != before.values[each]
        ]
        # "Make it three o'clock" gives no apartment number.
        own = self._gleaning.reading(place, name, words) if corrected else None
        reading = own or question.value_in(words, self._language)
        noted = self._noted(place, corrected)
        if reading.whole:
            place = place.given({name: reading.value})
            is_a_failure = question.confirming and question.so_far and heard
            return self._walk.go_on(place.failing() if is_a_failure else place).after(*noted)
        if place != before:
            return self._walk.go_on(place).after(*noted)
        if faulted := [each for each in self._faulted(place, words) if each != name]:
            return self._walk.go_on(place.without(faulted)).after(self._phrases.start_again)
        return self._to_less_than_a_value(words, ask, place, reading)

    def _to_less_than_a_value(
        self, words: str, ask: Ask, place: Place, reading: Reading
    ) -> Reply | None:
        name, question = place.asking, ask.question
        is_no = yes_or_no(words, self._language) == "no"
        declines = self._pack.skips.search(plain(words)) or (is_no and not question.confirming)
        if declines and reading == NOTHING and (skipped := self.skipping(place)):
            return skipped
        has_a_part = reading.progress is Progress.PARTIAL and reading.value
        place = place.given_part(name, reading) if has_a_part else place
        if question.confirming and (is_no or reading != NOTHING or self._faulted(place, words)):
            if not question.so_far:
                return self._walk.go_on(replace(place, caller_id_refused=True))
            place = place if has_a_part else self._to_be_spelt(place, question.so_far)
            return self._again(place, self._phrases.start_again)
        if reading.needs_asking:
            return self._walk.go_on(place.given_part(name, reading))
        if reading.progress is Progress.PARTIAL:
            return self._again(place if has_a_part else place.without([name]))
        return self.not_understood(ask, place) if reading.progress is Progress.INVALID else None

    def _to_confirmation(self, words: str, ask: Ask, before: Place, heard: bool) -> Reply | None:
        walk, step, is_open = self._walk, self._flow.steps[before.step], not ask.question.expected
        if not is_open:
            whole = self._questions.confirmation(
                replace(before, heard_lines=frozenset()), step.confirm or ""
            )
            before = replace(before, heard_lines=frozenset(whole.lines if heard else ()))
        place = self._gleaning.with_others(before, words)
        if place != before:
            return walk.go_on(place)
        if self.is_consent(words, ask):
            return walk.consented(place) if heard else ask.again()
        faulted = self._gleaning.named(place, words) if is_open else self._faulted(place, words)
        if faulted:
            for name in reversed(faulted):
                place = self._to_be_spelt(place.turning_to(name), place.values[name])
            return walk.go_on(place.failing() if place.asking in place.parts else place)
        if corrected := self._with_a_bare_correction(place, words):
            return walk.go_on(corrected)
        is_no = yes_or_no(words, self._language) == "no"
        can_change = blanks(step.confirm).intersection(place.needed) and DECLINED not in step.on
        if self._pack.wants_no_change.search(plain(words)):
            return walk.declined(place)
        if is_no and can_change and not is_open:
            return walk.asking(self._questions.what_to_change(place.failing()))
        return walk.declined(place) if is_no else None

    def _with_a_bare_correction(self, place: Place, words: str) -> Place | None:
        """ "No, make it eleven" is the time, and "No, J-O-A-N-S" the name."""
        said = blanks(self._flow.steps[place.step].confirm).intersection(place.needed)
        for kind in (Kind.TIME, Kind.NAME):
            names = [name for name in said if self._flow.values[name].kind is kind]
            is_meant = kind is Kind.TIME or self._pack.spells.search(words)
            if len(names) == 1 and is_meant and (old := place.values.get(names[0])):
                question = Question("", self._questions.expected(place, names[0]), old, True)
                reading = question.value_in(words, self._language)
                if reading.whole and reading.value != old:
                    return place.given({names[0]: reading.value})
        return None

    def _faulted(self, place: Place, words: str) -> list[str]:
        is_a_fault = self._pack.finds_fault.search(plain(words))
        return self._gleaning.named(place, words) if is_a_fault else []

    def _to_be_spelt(self, place: Place, heard_as: str) -> Place:
        """Less the value. What was heard of a name stays, for its spelling to mend."""
        name = place.asking
        if spell_it := self._pack.spell_it.get(self._flow.values[name].kind):
            return place.given_part(name, Reading(Progress.PARTIAL, heard_as, spell_it))
        return place.without([name])

    def _again(self, place: Place, *opening: str) -> Reply:
        reply = self._walk.go_on(place.failing())
        still_asks = reply.asks and reply.asks.place and reply.asks.place.asking == place.asking
        return reply.after(*opening) if still_asks else reply

    def _noted(self, place: Place, corrected: list[str]) -> list[str]:
        """A corrected day or time is not read back yet, and the caller should know it was heard."""
        kinds = (Kind.DATE, Kind.TIME, Kind.CHOICE)
        names = [n for n in corrected if n in place.values and self._flow.values[n].kind in kinds]
        said = ", ".join(self._questions.said(place, name) for name in names)
        return [self._phrases.noted.format(value=said)] if said else []
