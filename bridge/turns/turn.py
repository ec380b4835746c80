"""The caller's turn so far: its sounds and keys, and the words recognised in them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from bridge.commands import Cancel, Outbox, Recognise, Span
from bridge.events import Transcript
from bridge.language import UNCLEAR, Language, plain
from bridge.turns.contract import Said
from bridge.turns.cues import Cues
from bridge.turns.question import as_word
from bridge.values.expected import Expected

# Each pause has the last piece recognised afresh, so a long turn must not be one piece.
_LONGEST_PIECE_SECONDS = 7.0
_LONGEST_DICTATED_PIECE_SECONDS = 14.0  # Whisper loops on a group of digits alone
_OLDEST_SOUND_SECONDS = 45.0  # the tape holds a minute
_SAME_BREATH_SECONDS = 0.2
_SHORTEST_FILLER_SECONDS = 0.2
_VOICED = 0.6


@dataclass(frozen=True)
class Moment:
    """The turn as it stands at a pause."""

    words: str
    cues: Cues | None = None  # None after a key
    seconds: float = 0.0  # of sound, in the whole turn
    last_sound_seconds: float = 0.0
    longest_pause: float = 0.0
    hesitation: float = 0.0  # from the last word to the end of an "um" that Whisper left out
    keyed: bool = False


@dataclass(eq=False)
class _Piece:
    spans: list[Span] = field(default_factory=list)
    job: int | None = None
    heard: Transcript = Transcript("")  # noqa: RUF009 - it is frozen
    sound_ended_at: float = 0.0
    words_ended_at: float = 0.0
    spans_with_words: int = 0
    hesitation: float = 0.0


class Turn:
    def __init__(self, outbox: Outbox, language: Language) -> None:
        self._outbox, self._language = outbox, language
        self._pieces: list[_Piece] = []
        self._answered: list[_Piece] = []
        self.began_at = self._answered_began_at = 0.0
        self.wordless_seconds = 0.0  # of sound, since the last words or the last lull

    @property
    def begun(self) -> bool:
        return bool(self._pieces)

    @property
    def words(self) -> str:
        texts = [piece.heard.text for piece in self._pieces if piece.heard.text]
        return " ".join([text for text in texts if text != UNCLEAR] or texts[:1])

    @property
    def words_ended_at(self) -> float:
        return max(piece.words_ended_at for piece in self._pieces)

    @property
    def moment(self) -> Moment:
        last = next(piece for piece in reversed(self._pieces) if piece.heard.text)
        spans = [span for each in self._pieces for span in each.spans[: each.spans_with_words]]
        return Moment(
            self.words,
            last.heard.cues,
            sum(span.seconds for span in spans),
            spans[-1].seconds if spans else 0.0,
            max((after.start - before.end for before, after in pairwise(spans)), default=0.0),
            last.hesitation,
            keyed=not last.spans,
        )

    @property
    def said(self) -> Said:
        first, *others = self._pieces
        doubtful = tuple(first.spans) if first.heard.doubtful and not others else ()
        ends = (span.end for piece in self._pieces for span in piece.spans)
        return Said(self.words, doubtful, max(ends, default=0.0))

    @property
    def recognising_since(self) -> float | None:
        return max((each.sound_ended_at for each in self._pieces if each.job), default=None)

    def awaits(self, job: int) -> bool:
        return any(piece.job == job for piece in self._pieces)

    def add_sound(self, span: Span, ended_at: float, expected: Expected | None) -> None:
        if not self._pieces:
            self.began_at = ended_at - span.seconds
        if not self._pieces or not _fit(self._pieces[-1].spans, [span], expected):
            self._pieces.append(_Piece())
        piece = self._pieces[-1]
        piece.spans.append(span)
        piece.sound_ended_at = ended_at
        self._recognise(piece, expected)

    def add_key(self, key: str, now: float) -> None:
        if not self._pieces:
            self.began_at = now
        self._pieces.append(_Piece(heard=Transcript(as_word(key)), words_ended_at=now))

    def recognised(self, job: int, transcript: Transcript) -> None:
        """A sound that adds no words leaves the turn, and its clock, as they were."""
        piece = next(piece for piece in self._pieces if piece.job == job)
        piece.job = None
        if not self._language.intent(transcript.text):  # "Mm hmm" is no hum
            unhummed = self._language.patterns.hum.sub("", transcript.text)
            transcript = replace(transcript, text=unhummed)
        if self._adds_words(piece, transcript.text):
            if transcript.text != UNCLEAR or not piece.heard.text:
                piece.heard = transcript
            piece.words_ended_at, piece.spans_with_words = piece.sound_ended_at, len(piece.spans)
            piece.hesitation = self.wordless_seconds = 0.0
            return
        sound = piece.spans[-1]
        self.wordless_seconds += sound.seconds
        voiced = transcript.cues and transcript.cues.prosody.periodicity > _VOICED
        if not piece.heard.text:
            self._pieces.remove(piece)
        elif voiced and sound.seconds >= _SHORTEST_FILLER_SECONDS and not piece.hesitation:
            piece.hesitation = piece.sound_ended_at - piece.words_ended_at

    def close(self) -> None:
        """It has been answered, but the caller may yet go on with it."""
        self._answered, self._answered_began_at = list(self._pieces), self.began_at
        self.clear()

    def reopen(self, expected: Expected | None) -> None:
        """The two halves are heard again as one: half a sentence alone is often misheard."""
        *earlier, before = self._answered
        after = self._pieces[0]
        if _fit(before.spans, after.spans, expected):
            text = f"{before.heard.text} {after.heard.text}"
            after.spans, after.heard = before.spans + after.spans, replace(after.heard, text=text)
            after.spans_with_words += len(before.spans)
            self._recognise(after, expected)
        else:
            earlier.append(before)
        self._pieces[:0], self.began_at = earlier, self._answered_began_at

    def clear(self) -> None:
        for piece in self._pieces:
            self._cancel(piece)
        self._pieces.clear()

    def _recognise(self, piece: _Piece, expected: Expected | None) -> None:
        self._cancel(piece)
        piece.job = self._outbox.new_job()
        self._outbox.put(Recognise(piece.job, tuple(piece.spans), expected))

    def _cancel(self, piece: _Piece) -> None:
        if piece.job:
            self._outbox.put(Cancel(piece.job))
        piece.job = None

    def _adds_words(self, piece: _Piece, text: str) -> bool:
        said, language = plain(text), self._language
        only_um = language.patterns.hesitation.fullmatch(said) and not language.intent(text)
        if not said or (only_um and not self.words):
            return False
        if said != plain(piece.heard.text) or piece.spans_with_words == len(piece.spans):
            return True
        # Whisper can guess a word from its first half.
        return piece.spans[-1].start - piece.spans[-2].end < _SAME_BREATH_SECONDS


def _fit(spans: list[Span], more: list[Span], expected: Expected | None) -> bool:
    """Whether they can be one piece."""
    if not spans or not more or more[-1].end - spans[0].start > _OLDEST_SOUND_SECONDS:
        return False
    dictated = expected and expected.dictated
    room = _LONGEST_DICTATED_PIECE_SECONDS if dictated else _LONGEST_PIECE_SECONDS
    return sum(each.seconds for each in spans + more) <= room
