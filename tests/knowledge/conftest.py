import pytest

from bridge.config import Config
from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.engines.models.store import locate_weights
from bridge.knowledge.library import Library
from bridge.knowledge.reader import Reader


@pytest.fixture(scope="package")
def searching(english):
    """Gives a search over some passages, with the real embedder and judge."""
    embedder = Embedder(locate_weights(Config().models, "embedder"))
    reader = Reader(Judge(locate_weights(Config().models, "judge"), 2), english.judge)

    def searching(passages):
        library = Library(passages, english, embedder, reader)

        def search(*wordings, deep=True):
            steps = library.search(wordings, deep)
            try:
                while True:
                    next(steps)
            except StopIteration as end:
                return end.value

        return search

    return searching
