"""What a model makes of an agent's own texts, kept on disk so that the next start is quick."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bridge.shelf import Shelf

Result = NDArray[np.float32]


def remembering(
    compute: Callable[[Sequence[str]], Iterable[Result]], model: Path, *settings: object
) -> Callable[[Sequence[str]], list[Result]]:
    """Never for a caller's words: the texts are kept too. `compute` gets the shortest first."""
    stat = model.stat()
    maker = repr((str(model), stat.st_size, stat.st_mtime_ns, *settings))
    shelf = Shelf()

    def remembered(texts: Sequence[str]) -> list[Result]:
        kept = {text: shelf.get(maker + text) for text in texts}
        missing = sorted((text for text in kept if not kept[text]), key=len)
        for text, result in zip(missing, compute(missing), strict=True):
            kept[text] = shelf.put(maker + text, result.astype(np.float32).tobytes())
        return [np.frombuffer(kept[text], np.float32) for text in texts]

    return remembered
