"""A small instruction-tuned T5, asked only how likely each first word of its reply is."""

from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

_LONGEST_TOKENS = 400


class Judge:
    def __init__(self, model: Path, threads: int) -> None:
        self.name = model.parent.name
        self._model = ctranslate2.Translator(str(model.parent), intra_threads=threads)
        self._tokenizer = Tokenizer.from_file(str(model.with_name("tokenizer.json")))
        self._tokenizer.enable_truncation(_LONGEST_TOKENS)

    def first_token_chances(self, prompt: str) -> NDArray[np.float64]:
        (result,) = self._model.translate_batch(
            [self._tokenizer.encode(prompt).tokens],
            beam_size=1,
            max_decoding_length=1,
            return_logits_vocab=True,
        )
        logits = np.array(result.logits[0][0], np.float64)
        chances: NDArray[np.float64] = np.exp(logits - np.logaddexp.reduce(logits))
        return chances

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
