"""What is measured in every call, by the names that scenarios and reports use."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

LONG_SILENCE_SECONDS = 1.5


class Count(StrEnum):
    SILENCES = "long silences"
    RESTARTS = "restarts"
    REPEATS = "repeated sentences"
    ACKNOWLEDGMENTS = "acknowledgment openers"
    REUSED_OPENERS = "reused openers"
    BIGRAMS = "repeated bigrams"
    SPLITS = "turn splits"
    CUT_OFF = "agent cut off"


MEANINGS = {
    Count.SILENCES: f"Silences over {LONG_SILENCE_SECONDS} s while the agent owed a reply",
    Count.RESTARTS: "It stopped, and began the sentence or the reply again",
    Count.REPEATS: "Sentences that it had said before, and had no need to repeat",
    Count.ACKNOWLEDGMENTS: 'Replies that open with a word such as "Okay" or "Sure"',
    Count.REUSED_OPENERS: "Replies that open with the same two words as one of the last three",
    Count.BIGRAMS: "Pairs of words in a reply that an earlier reply had too",
    Count.SPLITS: "It began to speak inside the caller's turn",
    Count.CUT_OFF: "It dropped a reply for a backchannel or a noise",
}


def percentile_ms(seconds: Sequence[float], percent: int) -> int | None:
    return round(1000 * float(np.percentile(seconds, percent))) if seconds else None
