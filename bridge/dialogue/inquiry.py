"""Looking up one turn's words.

The fast search runs during the wait. What it leaves in doubt gets a deep search, and then words
that Whisper doubted are heard again slowly. Those two wait for the turn to be confirmed, because
half a question rarely finds anything either.
"""

from collections.abc import Callable

from bridge.commands import Cancel, Outbox, Recognise, Search, Span, Work
from bridge.knowledge.finding import Finding
from bridge.knowledge.follow_up import Subject, wordings_of
from bridge.language import UNCLEAR, Language, plain

_LONGEST_QUESTION_WORDS = 60  # of a monologue, its end is what the caller wants answered


class Inquiry:
    def __init__(
        self, words: str, subject: Subject | None, language: Language, outbox: Outbox
    ) -> None:
        self.job: int | None = None
        self.expected_at = 0.0
        self.finding: Finding | None = None
        self._subject, self._language, self._outbox = subject, language, outbox
        self._doubtful_spans: tuple[Span, ...] | None = None  # None until the turn is confirmed
        self._search(words)

    @property
    def is_over(self) -> bool:
        if self.job or not self.finding:
            return False
        return self.finding.is_settled or self._doubtful_spans is not None

    @property
    def question(self) -> str:
        """The words, with whatever they lean on filled in."""
        return (self.finding and self.finding.question) or self.wordings[0]

    def confirm(self, doubtful_spans: tuple[Span, ...]) -> None:
        if self._doubtful_spans is not None:
            return  # by an earlier turn
        self._doubtful_spans = doubtful_spans
        if self.finding:
            self._go_on(self.finding)

    def found(self, finding: Finding) -> None:
        self.job, self.finding = None, finding
        self._go_on(finding)

    def heard_again(self, words: str) -> None:
        self.job = None
        if words != UNCLEAR and plain(words) not in ("", plain(self.words)):
            self._search(words)

    def give_up(self) -> None:
        self.job, self.finding = None, self.finding or Finding()

    def cancel(self) -> None:
        if self.job:
            self._outbox.put(Cancel(self.job))
        self.job = None

    def _search(self, words: str) -> None:
        words = self._language.patterns.withdrawn.sub("", words)
        self.words = " ".join(words.split()[-_LONGEST_QUESTION_WORDS:])
        self.wordings = wordings_of(self.words, self._subject, self._language)
        self._start(lambda job: Search(job, self.wordings))

    def _go_on(self, finding: Finding) -> None:
        spans = self._doubtful_spans
        if spans is None or finding.is_settled:
            return
        if finding.in_doubt:
            self._start(lambda job: Search(job, self.wordings, deep=True))
        elif spans:
            self._doubtful_spans = ()
            self._start(lambda job: Recognise(job, spans, slowly=True))

    def _start(self, work: Callable[[int], Work]) -> None:
        self.job, self.expected_at = self._outbox.new_job(), 0.0
        self._outbox.put(work(self.job))
