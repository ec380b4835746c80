"""The caller's turn so far: its sounds, and the words recognised in them."""

from dataclasses import dataclass, field

from bridge.commands import Cancel, Outbox, Recognise, Span
from bridge.events import Transcript
from bridge.language import plain

# Each pause has the last piece recognised afresh, so a long turn must not be one piece.
_LONGEST_PIECE_SECONDS = 8.0


@dataclass(eq=False)
class _Piece:
    spans: list[Span] = field(default_factory=list)
    job: int | None = None
    text: str = ""
    doubtful: bool = False
    sound_ended_at: float = 0.0
    words_ended_at: float = 0.0


class Turn:
    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._pieces: list[_Piece] = []
        self.began_at = 0.0
        self.wordless_seconds = 0.0  # of sound, since the last words or the last lull

    @property
    def words(self) -> str:
        return " ".join(piece.text for piece in self._pieces if piece.text)

    @property
    def words_ended_at(self) -> float:
        return max(piece.words_ended_at for piece in self._pieces)

    @property
    def doubtful_spans(self) -> tuple[Span, ...]:
        """All of a short turn's audio, if it is worth hearing again."""
        first, *others = self._pieces
        return tuple(first.spans) if first.doubtful and not others else ()

    @property
    def recognising_since(self) -> float | None:
        return max((each.sound_ended_at for each in self._pieces if each.job), default=None)

    def awaits(self, job: int) -> bool:
        return any(piece.job == job for piece in self._pieces)

    def add_sound(self, span: Span, ended_at: float) -> None:
        if not self._pieces:
            self.began_at = ended_at - (span.end - span.start)
        open_spans = self._pieces[-1].spans if self._pieces else []
        if not open_spans or span.end - open_spans[0].start > _LONGEST_PIECE_SECONDS:
            self._pieces.append(_Piece())
        piece = self._pieces[-1]
        if piece.job:
            self._outbox.put(Cancel(piece.job))
        piece.spans.append(span)
        piece.job, piece.sound_ended_at = self._outbox.new_job(), ended_at
        self._outbox.put(Recognise(piece.job, tuple(piece.spans)))

    def recognised(self, job: int, transcript: Transcript) -> None:
        """A sound that adds no words leaves the turn, and its clock, as they were."""
        piece = next(piece for piece in self._pieces if piece.job == job)
        piece.job = None
        if plain(transcript.text) not in ("", plain(piece.text)):
            piece.text, piece.doubtful = transcript.text, transcript.doubtful
            piece.words_ended_at = piece.sound_ended_at
            self.wordless_seconds = 0.0
            return
        self.wordless_seconds += piece.spans[-1].end - piece.spans[-1].start
        if not piece.text:
            self._pieces.remove(piece)

    def put_first(self, earlier_words: str) -> None:
        self._pieces.insert(0, _Piece(text=earlier_words))

    def clear(self) -> None:
        for piece in self._pieces:
            if piece.job:
                self._outbox.put(Cancel(piece.job))
        self._pieces.clear()
