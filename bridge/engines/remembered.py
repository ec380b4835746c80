"""What a model makes of an agent's own texts, kept on disk so that the next start is quick."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bridge.shelf import Shelf

Result = NDArray[np.float32]


def remembering(
    compute: Callable[[str], Result], model: Path, *settings: object
) -> Callable[[str], Result]:
    """Never for a caller's words: the texts are kept too."""
    stat = model.stat()
    maker = repr((str(model), stat.st_size, stat.st_mtime_ns, *settings))
    shelf = Shelf()

    def remembered(text: str) -> Result:
        kept = shelf.kept_or_made(maker + text, lambda: compute(text).astype(np.float32).tobytes())
        return np.frombuffer(kept, np.float32)

    return remembered
