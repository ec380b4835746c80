"""Scoring a call from the audio that reached the caller, once the call is over."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bridge.audio import pcm
from bridge.audio.pcm import MODEL_RATE, Samples
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.store import locate
from bridge.harness.caller import CallerTurn, Recording
from bridge.harness.earpiece import Earpiece
from bridge.harness.repetition import is_filler
from bridge.harness.scenario import Step
from bridge.language import Language, load_language

BETWEEN_CLAUSES_SECONDS = 0.12
_MARGIN_SECONDS = 0.3
_MOST_THREADS = 4
_TOKENS_PER_SECOND, _MOST_TOKENS = 10, 400


class Sentence(NamedTuple):
    start: float
    text: str


@dataclass(frozen=True)
class ScoredTurn:
    said: str
    heard: str
    first_sound: float | None  # seconds after the caller's last sound; None if there was no reply
    gap: float | None  # the same, to the answer itself
    longest_silence: float  # once the answer has begun
    right: bool
    cut_in: bool  # the agent started talking before the caller had finished
    gave_way: float | None = None  # from the start of an overlap to the agent falling silent


class Ear:
    """Stock Whisper, so that none of the agent's own shortcuts are in the judging of it."""

    def __init__(self, models: ModelChoice) -> None:
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # threads that spin slow a busy machine
        from faster_whisper import WhisperModel  # slow to import, and most commands do without

        self._whisper = WhisperModel(
            str(locate(models, "whisper")),
            "cpu",
            compute_type="int8",
            cpu_threads=min(len(os.sched_getaffinity(0)), _MOST_THREADS),
        )
        self.language = load_language("en")

    def sentences(self, samples: Samples, rate: int) -> list[Sentence]:
        segments, _ = self._whisper.transcribe(
            pcm.resample(samples, rate, MODEL_RATE),
            language=self.language.code,
            temperature=0,
            # On a sound without words it can loop for hundreds.
            max_new_tokens=min(round(_TOKENS_PER_SECOND * (len(samples) / rate + 1)), _MOST_TOKENS),
            word_timestamps=True,
            condition_on_previous_text=False,
        )
        sentences: list[Sentence] = []
        for word in (word for segment in segments for word in segment.words):
            if sentences and not self._ends(sentences[-1].text, word.word):
                sentences[-1] = Sentence(sentences[-1].start, sentences[-1].text + word.word)
            else:
                sentences.append(Sentence(word.start, word.word.strip()))
        return sentences

    def score(self, recording: Recording, first_turn: int = 0) -> list[ScoredTurn]:
        """Turn 0 is the greeting."""
        earpiece = recording.phone.earpiece
        return [self.score_turn(turn, earpiece) for turn in recording.turns[first_turn:]]

    def _ends(self, text: str, next_word: str) -> bool:
        # Whisper often runs "One moment" into the answer, with no comma.
        if (text.endswith(",") or " " in text) and is_filler(text, self.language):
            return True
        return len(self.language.sentences(text + next_word)) > 1

    def sentences_of_a_cut(self, audio: Samples, rate: int) -> list[Sentence]:
        """For audio with no silence at its ends, which Whisper needs."""
        sentences = self.sentences(np.pad(audio, round(_MARGIN_SECONDS * rate)), rate)
        return [Sentence(float(start) - _MARGIN_SECONDS, text) for start, text in sentences]

    def score_turn(self, turn: CallerTurn, earpiece: Earpiece) -> ScoredTurn:
        said, step = " ".join(each.description for each in turn.steps), turn.last_step
        cut_in = not turn.overlaps and bool(earpiece.bursts(turn.began, turn.ended, 0))
        bursts = earpiece.bursts(turn.ended, turn.listened_until, BETWEEN_CLAUSES_SECONDS)
        talked_over = earpiece.bursts(turn.began, turn.ended, BETWEEN_CLAUSES_SECONDS)
        gave_way = talked_over[0][1] - turn.began if turn.overlaps and talked_over else None
        if not bursts:
            return ScoredTurn(said, "", None, None, 0.0, not step.expect, cut_in, gave_way)
        first, last = bursts[0][0], bursts[-1][1]
        starts = [start for start, _ in bursts]
        sentences = timed(
            self.sentences_of_a_cut(earpiece.between(first, last), earpiece.rate), starts
        )
        heard = " ".join(sentence.text for sentence in sentences)
        right = not unmet(step, heard, self.language)
        answer = answer_among(sentences, step.expect, self.language)
        gap = answer.start - turn.ended if answer else None
        within = [
            start - end
            for (_, end), (start, _) in pairwise(bursts)
            if gap is not None and end > turn.ended + gap
        ]
        silence = max(within, default=0.0)
        return ScoredTurn(said, heard, first - turn.ended, gap, silence, right, cut_in, gave_way)


def timed(sentences: Sequence[Sentence], starts: Sequence[float]) -> list[Sentence]:
    """Whisper's times, from the first of the sounds, are rough: they only choose among `starts`."""
    exact = [Sentence(starts[0], each.text) for each in sentences[:1]]
    for start, text in sentences[1:]:
        roughly = starts[0] + start
        _, nearest = min(((abs(at - roughly), at) for at in starts[1:]), default=(0, roughly))
        exact.append(Sentence(max(nearest, exact[-1].start), text))
    return exact


def mentions(text: str, fact: str, language: Language) -> bool:
    """Whole words in any inflection, with numbers in figures or spelled out. "a|b" is either."""

    def stems(words: str) -> str:
        return f" {' '.join(map(language.stem, language.comparable(words)))} "

    return any(stems(option) in stems(text) for option in fact.split("|"))


def unmet(step: Step, reply: str, language: Language) -> list[str]:
    missing = [fact for fact in step.expect if not mentions(reply, fact, language)]
    present = [fact for fact in step.forbid if mentions(reply, fact, language)]
    return [f"expected {fact!r}" for fact in missing] + [f"heard {fact!r}" for fact in present]


def answer_among(
    sentences: Sequence[Sentence], expect: Sequence[str], language: Language
) -> Sentence | None:
    """The first that carries what was asked for, or failing that the first that is no filler."""
    carrying = (s for s in sentences if any(mentions(s.text, fact, language) for fact in expect))
    substantial = (s for s in sentences if not is_filler(s.text, language))
    return next(carrying, None) or next(substantial, None)
