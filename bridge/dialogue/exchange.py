"""A turn of the caller's and the reply to it."""

from dataclasses import dataclass, field

from bridge.dialogue.answer import Answer
from bridge.dialogue.reply import Reply
from bridge.dialogue.script import Situation
from bridge.knowledge.follow_up import Subject
from bridge.turns.speaker import Clause

_ANSWERABLE_SECONDS = 0.7  # before the end of a yes-or-no question


@dataclass(eq=False)
class Exchange:
    words: str  # the caller's; empty when the agent speaks unasked
    reply: Reply
    situation: Situation | None = None
    answer: Answer | None = None
    storing: int | None = None  # the job
    offers_keys: bool = False
    interrupted: bool = False
    clauses: list[Clause] = field(default_factory=list)
    lines_said: int = 0

    @property
    def working(self) -> bool:
        return bool(self.storing or (self.answer and self.answer.working))

    @property
    def under_way(self) -> bool:
        unplayed = any(clause.share_heard < 1 for clause in self.clauses)
        return not self.interrupted and (self.working or unplayed)

    @property
    def begun(self) -> bool:
        return any(clause.begun for clause in self.clauses)

    @property
    def is_being_looked_up(self) -> bool:
        return self.answer is not None and self.under_way and not self.begun

    @property
    def heard(self) -> str:
        return " ".join(filter(None, (clause.heard for clause in self.clauses)))

    @property
    def question_heard(self) -> bool:
        asked = [each for each in self.clauses if each.text.endswith("?")] or self.clauses
        return bool(asked) and not self.working and asked[-1].seconds_left <= _ANSWERABLE_SECONDS

    @property
    def subject(self) -> Subject | None:
        """What a follow-up would lean on. After "Is there a gym?", "it" is no longer the rent."""
        if not self.begun:
            return None
        inquiries = self.answer.inquiries if self.answer and self.answer.is_about_business else ()
        if not self.reply.matches:
            return Subject(inquiries[-1].question) if inquiries else None
        match = self.reply.matches[-1]
        asked = inquiries[-1] if inquiries else self.situation and self.situation.ask.meant
        return Subject(asked.question, match.passage.heading, match.subject) if asked else None

    def rejects(self, value: str) -> bool:
        """The caller was being asked to confirm it, and the dialogue has moved on without a yes."""
        asked, next_ask = self.situation and self.situation.ask.question, self.reply.asks
        if not (asked and asked.confirming and asked.so_far == value and next_ask):
            return False
        return not self.reply.stores and next_ask.question.so_far != value

    def stop_work(self) -> None:
        if self.answer:
            self.answer.cancel()
