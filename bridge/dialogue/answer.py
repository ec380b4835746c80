"""Working out the reply to a question: search, then quote, write or decline."""

import re
from collections.abc import Sequence

from bridge.agent import Agent
from bridge.commands import Cancel, Message, Outbox, Search, Write
from bridge.dialogue.grounding import Grounds, is_harmless_chat
from bridge.dialogue.prompt import with_facts
from bridge.dialogue.reply import Reply, StockReplies
from bridge.knowledge.finding import Finding, Match

SURE_ABOVE = 0.5
MAY_HELP_ABOVE = 0.35
_LONGEST_QUESTION_WORDS = 60  # of a monologue, its end is what the caller wants answered


class Answer:
    """Fills in `reply`, and is finished when it has no `job`."""

    def __init__(
        self,
        question: str,
        history: Sequence[Message],
        agent: Agent,
        stock: StockReplies,
        outbox: Outbox,
    ) -> None:
        self.reply = Reply()
        self._question = " ".join(question.split()[-_LONGEST_QUESTION_WORDS:])
        self._history, self._agent, self._stock, self._outbox = history, agent, stock, outbox
        self._matches: list[Match] = []
        self._unsaid: list[str] = []  # source sentences that no spoken clause has covered
        self._grounds: Grounds | None = None
        self._written = ""
        self.searching = True
        joins = "|".join(sorted(agent.language.words.conjunctions))
        self._clause_end = re.compile(rf"[.!?;](?=\s)|,(?= (?:{joins}) )")
        self.job: int | None = outbox.new_job()
        outbox.put(Search(self.job, self._question))

    def cancel(self) -> None:
        if self.job:
            self._outbox.put(Cancel(self.job))
        self.job = None

    def found(self, finding: Finding) -> None:
        self.job, self.searching = None, False
        language = self._agent.language
        self._matches = [match for match in finding.matches if match.probability > SURE_ABOVE]
        self._unsaid = [sentence for match in self._matches for sentence in match.quote]
        if self._matches:
            self.reply.topic = self._matches[-1].passage.heading
        if finding.small_talk:
            self._write(*self._history, Message("user", self._question))
        elif len(self._matches) > 1:
            self._grounds = Grounds([match.passage for match in self._matches], language)
            self._write(with_facts(self._question, self._unsaid, language))
        elif self._matches:
            self.reply.lines += self._unsaid
        else:
            close = (each.quote for each in finding.matches if each.probability > MAY_HELP_ABOVE)
            unknown = self._stock.unknown(next(close, ()))
            self.reply.lines, self.reply.asks = unknown.lines, unknown.asks

    def wrote(self, text: str, finished: bool) -> None:
        self._written += text
        while end := self._clause_end.search(self._written):
            clause, self._written = self._written[: end.end()], self._written[end.end() :]
            if not self._accept(clause):
                self.cancel()
                self.stop_writing()
                return
        if finished:
            self._accept(self._written)
            self.stop_writing()

    def stop_writing(self) -> None:
        """However the draft ended, the sources' own sentences supply what it left out."""
        self.job = None
        said = set(self._agent.language.content(" ".join(self.reply.lines)))
        for match in self._matches:
            if set(match.quote) <= set(self._unsaid):
                self.reply.lines += match.quote
            else:
                asked = set(self._agent.language.content(self._question)) - said
                self.reply.lines += [
                    sentence
                    for sentence in match.quote
                    if asked.intersection(self._agent.language.content(sentence))
                    and sentence in self._unsaid
                ]
        if not self.reply.lines:
            self.reply.lines.append(self._agent.language.phrases.automated)

    def _write(self, *messages: Message) -> None:
        self.job = self._outbox.new_job()
        self._outbox.put(Write(self.job, messages))

    def _accept(self, clause: str) -> bool:
        language = self._agent.language
        clause = language.writer.verdict.sub("", clause.strip())
        if not clause:
            return True
        if self._grounds is None:
            safe = is_harmless_chat(clause, self._agent.prompt, language)
        elif safe := bool(sources := self._grounds.sources_of(clause)):
            self._unsaid = [each for each in self._unsaid if each not in (sources or ())]
        if safe:
            self.reply.lines.append(clause)
        return safe
