"""Working out the reply to a question: search, then quote, write or decline.

Before declining, words that Whisper doubted are heard again slowly and searched once more. That
waits for the turn to be confirmed, because half a question rarely finds anything either.
"""

from collections.abc import Callable, Sequence

from bridge.agent import Agent
from bridge.commands import Cancel, Message, Outbox, Recognise, Search, Span, Work, Write
from bridge.dialogue.draft import Draft
from bridge.dialogue.prompt import with_facts
from bridge.dialogue.reply import Reply
from bridge.dialogue.stock import StockReplies
from bridge.knowledge.finding import Finding, Match
from bridge.language import UNCLEAR, plain

SURE_ABOVE = 0.4
MAY_HELP_ABOVE = 0.3
_LONGEST_QUESTION_WORDS = 60  # of a monologue, its end is what the caller wants answered


class Answer:
    """Fills in `reply`. Once confirmed, it is finished when it has no `job`."""

    def __init__(
        self,
        words: str,
        subject: str,
        history: Sequence[Message],
        agent: Agent,
        stock: StockReplies,
        outbox: Outbox,
    ) -> None:
        self.reply = Reply()
        self.job: int | None = None
        self._subject, self._history = subject, history
        self._agent, self._stock, self._outbox = agent, stock, outbox
        self._doubtful_spans: tuple[Span, ...] | None = None  # None until the turn is confirmed
        self._unsure: list[Match] | None = None  # None until a search has found nothing sure
        self._draft: Draft | None = None
        self._partly = self.is_about_business = False
        self._search(words)

    @property
    def can_do_without_its_job(self) -> bool:
        return self._draft is not None or self._unsure is not None

    def do_without_its_job(self) -> None:
        self.job = None
        if self._draft:
            self._conclude(self._draft.left_out(self._question))
            return
        nearest = max(self._unsure or (), key=lambda match: match.probability, default=None)
        may_help = nearest.quote if nearest and nearest.probability > MAY_HELP_ABOVE else ()
        self.reply.end_with(self._stock.unknown(may_help))

    def cancel(self) -> None:
        if self.job:
            self._outbox.put(Cancel(self.job))
        self.job = None

    def confirm(self, doubtful_spans: tuple[Span, ...]) -> None:
        self._doubtful_spans = doubtful_spans
        if self._unsure is not None:
            self._hear_again_or_decline()

    def heard_again(self, words: str) -> None:
        if words == UNCLEAR or plain(words) in ("", plain(self._words)):
            self.do_without_its_job()
        else:
            self._search(words)

    def found(self, finding: Finding) -> None:
        self.job = None
        sure = [match for match in finding.matches if match.probability > SURE_ABOVE]
        quotes = [sentence for match in sure for sentence in match.quote]
        self.reply.topic = sure[-1].passage.heading if sure else ""
        self._partly = finding.weakest <= SURE_ABOVE
        self.is_about_business = not finding.small_talk
        if finding.small_talk:
            self._write(sure, *self._history, Message("user", self._question))
        elif len(sure) > 1:
            self._write(sure, with_facts(self._question, quotes, self._agent.language))
        elif sure:
            self._conclude(quotes)
        else:
            self._unsure = [*(self._unsure or ()), *finding.matches]
            self._hear_again_or_decline()

    def wrote(self, text: str, finished: bool) -> None:
        assert self._draft
        self.reply.lines += self._draft.add(text, finished)
        if finished or self._draft.stopped:
            self.cancel()
            self.do_without_its_job()

    @property
    def _question(self) -> str:
        return f"{self._subject}: {self._words}" if self._subject else self._words

    def _search(self, words: str) -> None:
        self._words = " ".join(words.split()[-_LONGEST_QUESTION_WORDS:])
        self._start(lambda job: Search(job, self._question))

    def _conclude(self, lines: Sequence[str]) -> None:
        self.reply.lines += lines
        stock = self._stock
        self.reply.end_with(stock.unknown_rest() if self._partly else stock.after_answer())

    def _hear_again_or_decline(self) -> None:
        if spans := self._doubtful_spans:
            self._doubtful_spans = ()
            self._start(lambda job: Recognise(job, spans, slowly=True))
        elif spans is not None:
            self.do_without_its_job()

    def _write(self, sources: Sequence[Match], *messages: Message) -> None:
        self._draft = Draft(sources, self._agent)
        self._start(lambda job: Write(job, messages))

    def _start(self, work: Callable[[int], Work]) -> None:
        self.job = self._outbox.new_job()
        self._outbox.put(work(self.job))
