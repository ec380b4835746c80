"""Whether the words in a name's place mean someone who is listed, and how surely."""

from dataclasses import replace

from bridge.language import Language
from bridge.office.names import Form, Hit, Names
from bridge.office.party import Found
from bridge.office.wordings import Force, Naming

NOT_LISTED = Found(())


class NameJudge:
    def __init__(self, names: Names, language: Language) -> None:
        self._listings, self._names, self._language = names.listings, names, language
        self._pack, words, dates = language.transfers.names, language.words, language.values.dates
        self._dates = {name.lower() for each in dates.months + dates.weekdays for name in each[:1]}
        self._ordinary = self._pack.ordinary | self._dates
        grammar = words.function | words.dangling | words.pivotal | words.pronouns
        self._no_name = (grammar | words.prepositions | self._pack.nobody) - self._ordinary
        self._never_unlisted = self._no_name | self._dates | words.numbers

    def listed(self, naming: Naming) -> Found | None:
        """For a name that is spelled as the directory has it."""
        hits = self._names.spelled(naming.name)
        if naming.word_before in self._pack.articles:  # "the bill"
            hits = [hit for hit in hits if hit.form is Form.WHOLE or not self._is_person(hit)]
        if not hits or self._is_mere_talk(naming, hits):
            return None
        found = self._found(hits, naming, self._is_beyond_doubt(naming, hits))
        longer = self._lengthened(naming) if self._is_person(hits[0]) else naming
        if longer != naming and hits[0].form is not Form.WHOLE:
            return self._sound_alike(longer) or replace(found, sure=False)
        return found

    def misheard(self, naming: Naming) -> Found | None:
        """For any other words: a listed name's sound, or a name that is not listed."""
        naming = self._lengthened(naming)
        words = naming.name.split()
        if not self._never_unlisted.isdisjoint(words) or not all(w[0].isalpha() for w in words):
            return None
        if self._names.spelled(naming.name):  # `listed` has refused it
            return None
        return self._sound_alike(naming) or (NOT_LISTED if self._is_a_name(naming) else None)

    def _is_person(self, hit: Hit) -> bool:
        return self._listings[hit.listing].is_person

    def _is_titled(self, naming: Naming) -> bool:
        return naming.word_before in self._pack.titles

    def _is_mere_talk(self, naming: Naming, hits: list[Hit]) -> bool:
        if " " in naming.name or self._is_titled(naming):
            return False
        is_a_mention = naming.force is Force.MENTION
        if naming.name in self._no_name and any(map(self._is_person, hits)):  # "Is he there?"
            return naming.is_in_lower_case or is_a_mention
        if naming.name in self._language.words.pronouns:  # "Is it available?" is not for IT
            return not naming.is_in_capitals
        if not all(map(self._is_person, hits)) or not self._is_also_a_word(naming, hits):
            return False
        if naming.is_in_lower_case:
            return naming.force is not Force.REQUEST
        return is_a_mention and self._language.intent(naming.sentence) is not None

    def _is_also_a_word(self, naming: Naming, hits: list[Hit]) -> bool:
        """Surnames are too many to list, and a great many of them are words."""
        return naming.name in self._ordinary or all(hit.form is Form.SURNAME for hit in hits)

    def _is_beyond_doubt(self, naming: Naming, hits: list[Hit]) -> bool:
        if " " in naming.name or self._is_titled(naming):
            return True
        if not self._is_also_a_word(naming, hits):
            return True
        if naming.force is Force.REQUEST:
            return not (naming.is_in_lower_case and any(map(self._is_person, hits)))
        is_a_date = naming.name in self._dates  # "Is June available?"
        return naming.force is Force.SHORT_REQUEST and not (naming.is_in_lower_case or is_a_date)

    def _lengthened(self, naming: Naming) -> Naming:
        following = naming.runs_on_into
        if not following or following in self._never_unlisted | self._pack.groups:
            return naming
        return naming._replace(name=f"{naming.name} {following}")

    def _sound_alike(self, naming: Naming) -> Found | None:
        is_one_word = " " not in naming.name
        if naming.force is Force.MENTION:
            is_talk = naming.name in self._ordinary or self._language.intent(naming.sentence)
            if is_talk or (is_one_word and naming.is_in_lower_case):
                return None
        elif naming.force is Force.SHORT_REQUEST and naming.is_in_lower_case:
            return None
        has_its_capital = not (naming.is_in_lower_case or naming.opens_the_sentence)
        roughly = has_its_capital or bool(not is_one_word and naming.sentence.istitle())
        hits = self._names.sounding_like(naming.name, roughly)
        if naming.force is Force.MENTION and is_one_word and not self._is_titled(naming):
            hits = [hit for hit in hits if hit.form is not Form.SURNAME]
        return self._found(hits, naming, sure=False) if hits else None

    def _is_a_name(self, naming: Naming) -> bool:
        if self._is_titled(naming):
            return naming.force is not Force.MENTION
        words = naming.name.split()
        is_a_team = words[-1] in self._pack.teams
        if naming.force is Force.REQUEST:
            is_a_group = not self._pack.groups.isdisjoint(naming.words_after.split()[:1])
            return is_a_team or is_a_group or not naming.is_in_lower_case
        if naming.force is Force.MENTION or naming.is_in_lower_case:
            return False
        # A capital is not enough here: "Is Apple Pay available?"
        is_all_that_was_said = bool(words[1:]) and naming.sentence.istitle()
        return is_a_team or is_all_that_was_said or self._names.is_a_given_name(words[0])

    def _found(self, hits: list[Hit], naming: Naming, sure: bool) -> Found:
        if self._is_titled(naming):
            hits = [hit for hit in hits if hit.form is Form.SURNAME] or hits
        places = sorted({hit.listing for hit in hits})
        named, rest = [self._listings[at] for at in places], naming.words_after
        in_that_team = [each for each in named if each.is_in_a_team_named_in(rest)]
        return Found(tuple(each.party for each in in_that_team or named), sure)
