"""The counts and the reply gaps of a call, from when each side spoke and what was heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from rapidfuzz import fuzz

from bridge.harness import repetition
from bridge.harness.caller import CallerTurn
from bridge.harness.earpiece import joined
from bridge.harness.heard import Utterance
from bridge.harness.measures import LONG_SILENCE_SECONDS, Count
from bridge.harness.repetition import Reply, is_filler, wording
from bridge.harness.score import Sentence, answer_among, unmet
from bridge.harness.transcript import NO_WORDS, Track
from bridge.language import Language, plain

_GIVING_WAY_SECONDS = 0.3  # that it takes any agent to notice the caller, and stop
_TALKING_ON_SECONDS = 0.8  # a reply that lasts so long into an aside has come to its own end
_STOP_SECONDS = 0.3
_BETWEEN_REPLIES_SECONDS = 0.7
_SAME_WORDS = 85  # of 100: Whisper is less sure of a sentence that breaks off


@dataclass(frozen=True)
class Exchange:
    """`turns` are those that began before the call ended, and the first hears the greeting."""

    turns: Sequence[CallerTurn]
    agent: Track
    ended: float
    language: Language

    def counts(self) -> dict[str, float]:
        replies, language = self._replies(), self.language
        counts = {
            Count.SILENCES: sum(s > LONG_SILENCE_SECONDS for s in self.owed_silences()),
            Count.RESTARTS: self._restarts(),
            Count.REPEATS: len(list(repetition.repeated_sentences(replies, language))),
            Count.ACKNOWLEDGMENTS: repetition.acknowledging(replies, language),
            Count.REUSED_OPENERS: len(list(repetition.reused_openers(replies, language))),
            Count.BIGRAMS: repetition.repeated_bigrams(replies, language),
            Count.SPLITS: sum(map(self.splits, self.turns)),
            Count.CUT_OFF: sum(map(self._was_cut_off_by, self.turns)),
        }
        return {name.value: count for name, count in counts.items()}

    def gaps(self) -> Iterator[float]:
        """A quick wrong reply, or one over the caller, must not make an agent look fast."""
        for turn in self.turns[1:]:
            if turn.is_owed_a_reply and not self.splits(turn) and not self.unmet(turn):
                reply = [Sentence(each.start, each.text) for each in self.reply_to(turn)]
                if answer := answer_among(reply, turn.last_step.expect, self.language):
                    yield answer.start - turn.ended

    def reply_to(self, turn: CallerTurn) -> list[Utterance]:
        """For an aside, the whole of the reply that it was made over."""
        at = self.turns.index(turn)
        while at and self.turns[at].last_step.aside:
            at -= 1
        return self._words_between(self.turns[at].ended, turn.listened_until)

    def unmet(self, turn: CallerTurn) -> list[str]:
        reply = " ".join(each.text for each in self.reply_to(turn))
        return unmet(turn.last_step, reply, self.language)

    def splits(self, turn: CallerTurn) -> int:
        since = turn.began + _GIVING_WAY_SECONDS * turn.overlaps
        runs = joined(self.agent.speech, _BETWEEN_REPLIES_SECONDS)
        return 0 if turn.last_step.aside else sum(since <= at < turn.ended for at, _ in runs)

    def owed_silences(self) -> Iterator[float]:
        sounds = [*self.agent.speech, *self.agent.music]
        for turn in self.turns:
            since, until = turn.ended, self._owed_until(turn)
            within = [(start, end) for start, end in sounds if end >= since and start <= until]
            heard = joined([(since, since), *within, (until, until)], 0)
            yield from (after[0] - before[1] for before, after in pairwise(heard))

    def _owed_until(self, turn: CallerTurn) -> float:
        """The start of the reply's last sentence. If none came, when the caller gave up."""
        is_owed = turn.is_owed_a_reply
        if not (is_owed or (turn.last_step.aside and self._was_talking_at(turn.began))):
            return turn.ended
        gave_up = max(min(turn.listened_until, self.ended), turn.ended)
        reply = self._words_between(turn.ended, gave_up)
        # The silence before a check-in is the caller's, once they have had their answer.
        first, later = reply[:is_owed], reply[is_owed:]
        reply = first + list(takewhile(lambda s: self.language.intent(s.text) != "hello", later))
        if all(is_filler(each.text, self.language) for each in reply):
            return gave_up if is_owed else turn.ended
        return reply[-1].start

    def _words_between(self, start: float, end: float) -> list[Utterance]:
        said = self.agent.sentences
        return [each for each in said if start <= each.start < end and each.text != NO_WORDS]

    def _was_talking_at(self, time: float) -> bool:
        runs = joined(self.agent.speech, _BETWEEN_REPLIES_SECONDS)
        return any(start <= time <= end + _STOP_SECONDS for start, end in runs)

    def _was_talked_over(self, sentence: Utterance) -> bool:
        sounds = (sound for turn in self.turns for sound in turn.said)
        return any(each.start <= sentence.end <= each.end + _GIVING_WAY_SECONDS for each in sounds)

    def _was_cut_off_by(self, turn: CallerTurn) -> bool:
        """Only `expect` can tell the rest of a reply from a new one."""
        if not (turn.last_step.aside and self._was_talking_at(turn.began)):
            return False
        runs = joined(self.agent.speech, _STOP_SECONDS)
        stopped = max((end for at, end in runs if at <= turn.began), default=turn.began)
        if stopped > turn.ended + _GIVING_WAY_SECONDS:
            return False
        if turn.last_step.expect:
            return bool(self.unmet(turn))
        if stopped > turn.began + _TALKING_ON_SECONDS:
            return False
        return not self._words_between(turn.began + _GIVING_WAY_SECONDS, turn.listened_until)

    def _restarts(self) -> int:
        restarts = 0
        asked_for = [turn for turn in self.turns if turn.last_step.again]
        said = self._words_between(0, self.ended)
        said = [each for each in said if not is_filler(each.text, self.language)]
        since_a_stop: list[Utterance] = []
        for before, after in pairwise(said):
            since_a_stop.append(before)
            if after.start - before.end < _STOP_SECONDS:
                continue
            if any(turn.began <= after.start < turn.listened_until for turn in asked_for):
                since_a_stop = []
            elif self._was_talked_over(before):
                restarts += any(self._begins_as(after, each) for each in since_a_stop)
                since_a_stop = []
            elif any(before.end <= turn.began <= after.start for turn in self.turns):
                since_a_stop = []
            else:
                old, new = (wording(each.text, self.language) for each in (before, after))
                restarts += self._begins_as(after, before) and new != old and new.startswith(old)
        return restarts

    def _begins_as(self, later: Utterance, earlier: Utterance) -> bool:
        """The last word of one that broke off may be anything. One word again is only resuming."""
        old, new = (self.language.comparable(each.text) for each in (earlier, later))
        length = max(len(old) - 1, 2)
        if len(old) < length:
            return False
        return fuzz.ratio(" ".join(old[:length]), " ".join(new[:length])) >= _SAME_WORDS

    def _replies(self) -> list[Reply]:
        """All that is said from the start of one real turn to that of the next is one reply."""
        turns = [turn for turn in self.turns if not (turn.last_step.aside and turn.overlaps)]
        ends = [turn.began for turn in turns[1:]] + [self.ended]
        replies: list[Reply] = []
        earlier: list[Utterance] = []
        for turn, end in zip(turns, ends, strict=True):
            said = _with_lead_ins_joined(self._words_between(turn.began, end))
            required = set()
            for at, sentence in enumerate(said):
                if self._has_to_repeat(sentence, earlier, turn):
                    required.add(at)
                earlier.append(sentence)
            if said:
                replies.append(Reply([each.text for each in said], frozenset(required)))
        return replies

    def _has_to_repeat(
        self, sentence: Utterance, earlier: Sequence[Utterance], turn: CallerTurn
    ) -> bool:
        language, words = self.language, wording(sentence.text, self.language)
        same = [each for each in earlier if wording(each.text, language) == words]
        if not same:
            return False
        if turn.last_step.again or turn.ends_in_silence:
            return True
        if is_filler(sentence.text, language):
            return self._was_talked_over(same[-1])
        # The open question that the caller has just failed to answer.
        asked = [each for each in earlier if each.start < turn.began][-1:]
        is_open = sentence.text.endswith("?") and language.patterns.asks.search(
            plain(sentence.text)
        )
        return bool(is_open) and asked == same[-1:]


def _with_lead_ins_joined(sentences: Sequence[Utterance]) -> list[Utterance]:
    """The ear sets "So," apart to time the answer, but it is no sentence."""
    whole: list[Utterance] = []
    for each in sentences:
        if whole and whole[-1].text.endswith(",") and " " not in whole[-1].text:
            lead = whole.pop()
            each = Utterance(each.speaker, lead.start, each.end, f"{lead.text} {each.text}")
        whole.append(each)
    return whole
