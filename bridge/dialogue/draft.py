"""A reply as the LLM writes it. Each clause is checked before it is passed on to be spoken."""

import re
from collections.abc import Sequence

from bridge.agent import Agent
from bridge.dialogue.grounding import Grounds, is_harmless_chat
from bridge.knowledge.finding import Match


class Draft:
    def __init__(self, matches: Sequence[Match], agent: Agent) -> None:
        """With no matches it is small talk."""
        self.stopped = False
        self._matches, self._prompt, self._language = matches, agent.prompt, agent.language
        self._grounds = Grounds([match.passage for match in matches], agent.language)
        joins = "|".join(sorted(agent.language.words.conjunctions))
        self._clause_end = re.compile(rf"[.!?;](?=\s)|,(?= (?:{joins}) )")
        self._unchecked = ""
        self._spoken: list[str] = []
        self._sources_used: set[str] = set()

    def add(self, text: str, finished: bool) -> list[str]:
        """The clauses that can now be spoken. The first that cannot stops the draft."""
        self._unchecked += text
        already = len(self._spoken)
        while not self.stopped and (end := self._clause_end.search(self._unchecked)):
            clause, self._unchecked = self._unchecked[: end.end()], self._unchecked[end.end() :]
            self._check(clause)
        if finished and not self.stopped:
            self._check(self._unchecked)
        return self._spoken[already:]

    def left_out(self, question: str) -> list[str]:
        """The sources' own sentences for whatever was asked and has not been said."""
        if not self._matches:
            phrases = self._language.phrases
            return [] if self._spoken else [phrases.automated, phrases.listening]
        content = self._language.content
        unanswered = self._language.named(question).difference(*map(content, self._spoken))
        unanswered -= self._language.words.prepositions
        return [
            sentence
            for match in self._matches
            if self._sources_used.isdisjoint(match.quote)
            or unanswered.intersection(content(" ".join(match.quote)))
            for sentence in match.quote  # whole, or "It is open" would lose its subject
        ]

    def _check(self, written: str) -> None:
        clause = self._language.writer.verdict.sub("", written.strip())
        if not clause:
            return
        if self._matches:
            sources = self._grounds.sources_of(clause)
            self._sources_used |= sources or set()
            self.stopped = not sources
        else:
            self.stopped = not is_harmless_chat(clause, self._prompt, self._language)
        if not self.stopped:
            self._spoken.append(clause)
