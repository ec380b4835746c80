"""A reply as the LLM writes it. Each clause is checked before it is passed on to be spoken."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from bridge.agent import Agent
from bridge.dialogue.grounding import Grounds, is_harmless_chat
from bridge.dialogue.prompt import instructions_of
from bridge.dialogue.variety import Variety
from bridge.knowledge.finding import Match


class Draft:
    def __init__(self, matches: Sequence[Match], agent: Agent, variety: Variety) -> None:
        """With no matches it is small talk."""
        self.stopped = ""  # by this clause
        self._variety = variety
        self._matches, self._prompt, self._language = (
            matches,
            instructions_of(agent),
            agent.language,
        )
        self._grounds = Grounds([match.quote for match in matches], agent.language)
        self._clause_end = re.compile(rf"[.!?;](?=\s)|,(?= {agent.language.conjunction} )")
        self._unchecked = ""
        self._repeated = False
        self.spoken: list[str] = []
        self._sources_used: set[str] = set()

    def add(self, text: str, finished: bool) -> list[str]:
        """The clauses that can now be spoken. The first that cannot stops the draft."""
        self._unchecked += text
        already = len(self.spoken)
        while not self.stopped and (end := self._clause_end.search(self._unchecked)):
            clause, self._unchecked = self._unchecked[: end.end()], self._unchecked[end.end() :]
            self._check(clause)
        if finished and not self.stopped:
            self._check(self._unchecked)
        return self.spoken[already:]

    def left_out(self, question: str) -> list[str]:
        """The sources' own sentences for whatever was asked and has not been said."""
        if not self._matches:
            phrases = self._language.phrases
            if self._repeated:
                return [phrases.listening]
            return [] if self.spoken else [phrases.automated, phrases.listening]
        content = self._language.content
        unanswered = self._language.named(question).difference(*map(content, self.spoken))
        unanswered -= self._language.words.prepositions
        lines: list[str] = []
        for match in self._matches:
            is_unused = self._sources_used.isdisjoint(match.quote)
            if is_unused or unanswered.intersection(content(" ".join(match.quote))):
                lines += self._rest_of(match.quote, follows_on=not lines)
        return list(dict.fromkeys(lines))

    def _rest_of(self, quote: Sequence[str], follows_on: bool) -> Iterator[str]:
        """Less what has been said, unless "It is open" would then lose its subject."""
        content, leans = self._language.content, self._language.quoting.leans
        spoken = set(content(" ".join(self.spoken)))
        just_said = (
            self._grounds.sources_of(self.spoken[-1]) if self.spoken and follows_on else None
        )
        for sentence, following in zip_longest(quote, quote[1:], fillvalue=""):
            was_said = sentence in self._sources_used and spoken.issuperset(content(sentence))
            is_leaned_on = leans.match(following) and following not in self._sources_used
            if not was_said or (is_leaned_on and sentence not in (just_said or ())):
                yield sentence

    def _check(self, written: str) -> None:
        clause = self._language.writer.verdict.sub("", written.strip())
        if not clause:
            return
        if self._matches:
            sources = self._grounds.sources_of(clause)
            self._sources_used |= sources or set()
            may_be_said = bool(sources)
        else:
            may_be_said = is_harmless_chat(clause, self._prompt, self._language)
            self._repeated |= self._variety.was_heard(clause)
        if not may_be_said or any(said.endswith("?") for said in self.spoken):
            self.stopped = clause
        elif not self._repeated and clause not in self.spoken:
            self.spoken.append(clause)
