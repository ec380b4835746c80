"""Working out the reply from what was looked up: quote, write, ask or decline."""

from collections.abc import Sequence
from dataclasses import dataclass

from bridge.agent import Agent
from bridge.commands import Cancel, Message, Outbox, Write
from bridge.dialogue.draft import Draft
from bridge.dialogue.inquiry import Inquiry
from bridge.dialogue.prompt import turn_for
from bridge.dialogue.reply import Meant, Reply
from bridge.dialogue.stock import StockReplies
from bridge.dialogue.variety import Variety
from bridge.knowledge.finding import Finding, Match


@dataclass(frozen=True)
class Setting:
    """The call as it stood when the question was asked."""

    agent: Agent
    stock: StockReplies
    variety: Variety
    history: Sequence[Message]
    turned_down: Meant | None  # what the caller has just said they did not mean
    otherwise: Reply | None  # in place of "I don't know"


class Answer:
    """Fills in `reply`. It has several inquiries if the caller went on during the hold."""

    def __init__(self, inquiries: Sequence[Inquiry], setting: Setting, outbox: Outbox) -> None:
        self.inquiries, self.reply = inquiries, Reply()
        self.draft: Draft | None = None
        self._setting, self._outbox = setting, outbox
        self._writing: int | None = None  # the job
        self._written_by = 0.0
        self._composed = False

    @property
    def working(self) -> bool:
        return bool(self._writing) or any(each.job for each in self.inquiries)

    @property
    def expected_at(self) -> float:
        jobs = [each.expected_at for each in self.inquiries if each.job]
        return max(jobs, default=self._written_by if self._writing else 0.0)

    @property
    def is_about_business(self) -> bool:
        return any(each.finding and not each.finding.small_talk for each in self.inquiries)

    @property
    def otherwise(self) -> Reply | None:
        return self._setting.otherwise

    def awaits(self, job: int) -> bool:
        return job == self._writing or bool(self.inquiry_for(job))

    def inquiry_for(self, job: int) -> Inquiry | None:
        return next((each for each in self.inquiries if each.job == job), None)

    def expect(self, job: int, at: float) -> None:
        if inquiry := self.inquiry_for(job):
            inquiry.expected_at = at
        else:
            self._written_by = at

    def do_without(self, job: int) -> bool:
        """False if that would leave nothing to go on."""
        inquiry = self.inquiry_for(job)
        if not inquiry:
            return self.stop_writing()
        if not any(each.finding or (each.job and each is not inquiry) for each in self.inquiries):
            return False
        inquiry.give_up()
        return True

    def wrote(self, text: str, finished: bool) -> None:
        assert self.draft
        self.reply.lines += self.draft.add(text, finished)
        if finished or self.draft.stopped:
            self.stop_writing()

    def stop_writing(self) -> bool:
        """The sources' own sentences finish the reply. False if nothing was being written."""
        if not (self._writing and self.draft):
            return False
        self._outbox.put(Cancel(self._writing))
        self._writing = None
        self._conclude(self.draft.left_out(self._question))
        return True

    def hand_over(self) -> Sequence[Inquiry]:
        """To a later answer. What has been looked up, or is being, is not lost."""
        inquiries, self.inquiries = self.inquiries, ()
        self.cancel()
        return inquiries

    def cancel(self) -> None:
        self._composed = True
        for inquiry in self.inquiries:
            inquiry.cancel()
        if self._writing:
            self._outbox.put(Cancel(self._writing))
        self._writing = None

    def settle_for_otherwise(self) -> None:
        if self.otherwise and not self._composed:
            self.reply.end_with(self.otherwise)
        self.cancel()

    def compose_when_ready(self) -> None:
        if self._composed or not all(each.is_over for each in self.inquiries):
            return
        self._composed = True
        finding, agent = self._finding(), self._setting.agent
        self.reply.matches = sure = finding.sure
        admins_own = any(match.passage.asked for match in sure)
        if self.otherwise and not sure:
            self.reply.end_with(self.otherwise)
        elif finding.small_talk:
            self._write(())
        elif sure and not admins_own and (finding.applied or not agent.switches.quotes):
            self._write(sure)
        elif sure:
            quotes = (line for match in sure for line in self._setting.variety.quote(match))
            self._conclude(list(dict.fromkeys(quotes)))
        else:
            self.reply.end_with(self._clarifying() or self._setting.stock.unknown())

    @property
    def _question(self) -> str:
        return " ".join(each.question for each in self.inquiries)

    def _finding(self) -> Finding:
        """Words said during the hold need no answer unless they ask for one."""
        asks_something = self._setting.agent.language.asks_something
        first, *held = self.inquiries
        asked = [
            each for each in held if asks_something(each.words) or (each.finding or Finding()).sure
        ]
        return Finding.joined([each.finding for each in (first, *asked) if each.finding])

    def _clarifying(self) -> Reply | None:
        setting, finding = self._setting, self._finding()
        close, turned_down = finding.close, setting.turned_down
        if not close or (turned_down and turned_down.match.passage == close.passage):
            return None
        question = setting.variety.vary(setting.stock.phrases.do_you_mean, about=close.about)
        meant = Meant(close, finding.question, is_all=finding.unanswered <= 1)
        return setting.stock.clarify(question, meant)

    def _conclude(self, lines: Sequence[str]) -> None:
        self.reply.lines += lines
        stock = self._setting.stock
        if self._finding().unanswered:
            self.reply.end_with(self._clarifying() or stock.unknown_rest())
        else:
            self.reply.end_with(stock.after_answer())

    def _write(self, sources: Sequence[Match]) -> None:
        agent, variety = self._setting.agent, self._setting.variety
        self.draft, self._writing = Draft(sources, agent, variety), self._outbox.new_job()
        turn = turn_for(self._question, sources, variety, agent)
        history = () if sources else self._setting.history
        self._outbox.put(Write(self._writing, (*history, turn)))
