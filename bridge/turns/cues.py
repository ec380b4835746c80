"""What the recogniser heard at a pause that its text does not show."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.audio.prosody import Prosody


class NextToken(NamedTuple):
    """Whisper's log probabilities for what follows the last word. Its text has only the winner."""

    stop: float
    question: float
    comma: float
    trails_off: float
    nothing: float
    more_words: float
    last_word: float
    then_more: float  # after the punctuation


@dataclass(frozen=True, eq=False, repr=False)
class Cues:
    next_token: NextToken
    prosody: Prosody
    encoder: NDArray[np.float16] | None  # None from a Whisper that the model was not trained on
