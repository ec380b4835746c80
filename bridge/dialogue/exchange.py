"""A turn of the caller's and the reply to it."""

from dataclasses import dataclass, field

from bridge.commands import Span
from bridge.decisions.result import Decisions
from bridge.dialogue.answer import Answer
from bridge.dialogue.reply import Reply, Situation
from bridge.knowledge.follow_up import Subject
from bridge.language import Language
from bridge.records.memo import Memo
from bridge.turns.speaker import Clause

_ANSWERABLE_SECONDS = 0.7  # before the end of a yes-or-no question
_ANSWERABLE_AFTER_A_VALUE_SECONDS = 0.15


@dataclass(eq=False)
class Exchange:
    words: str  # the caller's; empty when the agent speaks unasked
    reply: Reply = field(default_factory=Reply)
    situation: Situation | None = None  # None until the reply has been chosen
    answer: Answer | None = None
    decisions: Decisions = field(default_factory=Decisions)
    doubtful_spans: tuple[Span, ...] = ()
    until: float = 0.0  # the end of the turn's audio
    offers_keys: bool = False
    deciding: int | None = None  # these two are jobs
    storing: int | None = None
    is_acting: bool = False
    has_acted: bool = False
    stands: bool = False  # it has done what cannot be taken back
    memos: list[Memo] = field(default_factory=list)  # that it promised
    news: list[str] = field(default_factory=list)  # lines that give an action's result
    interrupted: bool = False
    is_urgent: bool = False  # it began with the safety text
    locked: bool = False  # it can no longer be interrupted
    clauses: list[Clause] = field(default_factory=list)
    lines_said: int = 0

    @property
    def is_held_back(self) -> bool:
        """Nothing of the reply may be said yet."""
        return bool(not self.situation or self.deciding or self.storing or self.reply.memos)

    @property
    def working(self) -> bool:
        is_acting = self.is_acting or self.reply.acts
        return bool(self.is_held_back or is_acting or (self.answer and self.answer.working))

    @property
    def under_way(self) -> bool:
        return not self.interrupted and (self.working or not self.is_all_heard)

    @property
    def is_all_heard(self) -> bool:
        is_all_said = self.lines_said == len(self.reply.lines)
        return is_all_said and all(clause.share_heard >= 1 for clause in self.clauses)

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
        """A reply that only leaves a question standing, as a hint does, has not asked it."""
        asked = [each for each in self.clauses if each.text.endswith("?")]
        ask, is_all_said = self.reply.asks, self.lines_said == len(self.reply.lines)
        asked = asked if ask and ask.question.wants_yes_or_no else asked or self.clauses
        ends_on_a_value = ask and ask.ends_on_a_value
        early = _ANSWERABLE_AFTER_A_VALUE_SECONDS if ends_on_a_value else _ANSWERABLE_SECONDS
        return bool(asked) and is_all_said and not self.working and asked[-1].seconds_left <= early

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

    def untold(self, language: Language) -> list[str]:
        told = {clause.text for clause in self.clauses if clause.share_heard >= 1}
        sentences = (sentence for line in self.news for sentence in language.sentences(line))
        return [each for each in sentences if not told.issuperset(language.clauses(each))]

    def stop_work(self) -> None:
        if self.answer:
            self.answer.cancel()
