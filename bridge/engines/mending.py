"""Where Whisper was in doubt, leaning towards what this caller is likely to have said."""

from bridge.agent import Agent
from bridge.engines.soundalike import SoundAlikes, Swap
from bridge.engines.whisper import Decode
from bridge.language import Language, split_words
from bridge.values.expected import Expected, Progress
from bridge.values.reading import read

_DOUBTED_LOG_PROBABILITY = -0.15
_MOST_SWAPS_TRIED = 3
_OWN_WORD_BONUS = 3.0  # in log probability: an agent's own word is taken as 20 times as likely
_WHOLE_VALUE_BONUS = 2.5


def with_own_words(decode: Decode, sound_alikes: SoundAlikes) -> str:
    """Takes a like-sounding word of the agent's that fits the audio about as well."""
    doubted = [
        swap
        for swap in sound_alikes.swaps(decode.text)
        if _log_probability_of(swap, decode) < _DOUBTED_LOG_PROBABILITY
    ]
    least_fit = decode.total_log_probability - _OWN_WORD_BONUS
    taken: list[Swap] = []
    tried = 0
    for swap in doubted:
        if tried < _MOST_SWAPS_TRIED and not any(map(swap.overlaps, taken)):
            tried += 1
            if decode.fit(swap.applied_to(decode.text)) > least_fit:
                taken.append(swap)
    text = decode.text
    for swap in sorted(taken, reverse=True):
        text = swap.applied_to(text)
    return text


def as_whole_value(decode: Decode, expected: Expected, language: Language) -> str:
    """Takes a wording of the right length that fits the audio about as well."""
    doubted = any(piece.log_probability < _DOUBTED_LOG_PROBABILITY for piece in decode.pieces)
    wrong_length = (Progress.PARTIAL, Progress.INVALID)
    if not doubted or read(expected, decode.text, language).progress not in wrong_length:
        return decode.text
    alternatives = decode.alternatives()
    least_fit = alternatives[0][1] - _WHOLE_VALUE_BONUS
    fitting = (text for text, fit in alternatives if fit > least_fit)
    return next((text for text in fitting if read(expected, text, language).whole), decode.text)


def sound_alikes_of(agent: Agent) -> SoundAlikes:
    words = agent.language.words
    # Leaning towards the documents' days and negations would change what was asked.
    fixed = words.days | words.pivotal | words.numbers
    texts = [*map(str, agent.passages), *(name for each in agent.targets for name in each.names)]
    written = {word for text in texts for word in split_words(text) if word.isalpha()}
    written = written.union(*(group for group in words.synonyms if group & written))
    written |= {stem for word in written if word.startswith(stem := agent.language.stem(word))}
    wanted = {word for word in written - words.function - fixed if len(word) > 2} | words.asking
    return SoundAlikes(wanted, fixed, agent.language.sounds)


def _log_probability_of(swap: Swap, decode: Decode) -> float:
    return sum(each.log_probability for each in decode.pieces if swap.start < each.end <= swap.end)
