"""The default embedder, with turns remembered on disk too, as these ones are no caller's."""

from functools import cache

from bridge.config import Config
from bridge.engines.embedder import Embedder
from bridge.engines.models.store import locate_weights


def remembered_embedder():
    embedder = Embedder(locate_weights(Config().models, "embedder"))
    embedder.embed_one = cache(lambda text: embedder.embed([text])[0])
    return embedder
