"""A publisher's safetensors weights and settings, read without PyTorch."""

import json
import re
from typing import Any

import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from bridge.engines.models.hub import Repo

Tensor = NDArray[np.float32]


def weight_files(repo: Repo) -> list[str]:
    return [file for file in repo.files if re.fullmatch(r"model(-\d+-of-\d+)?\.safetensors", file)]


def read_json(repo: Repo, file: str) -> dict[str, Any]:
    settings: dict[str, Any] = json.loads(repo.download(file).read_bytes())
    return settings


def tokens_by_id(tokenizer: dict[str, Any]) -> list[str]:
    """The vocabulary of a tokenizer.json."""
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids: dict[str, int] = tokenizer["model"]["vocab"] | added
    return sorted(ids, key=ids.__getitem__)


class Checkpoint:
    """Reads one tensor at a time, so that memory does not grow with the model."""

    def __init__(self, repo: Repo) -> None:
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._paths = {}
        for path in map(repo.download, weight_files(repo)):
            with safe_open(path, "numpy") as shard:
                for name in shard.offset_keys():
                    self.shapes[name] = tuple(shard.get_slice(name).get_shape())
                    self._paths[name] = path

    def __getitem__(self, name: str) -> Tensor:
        with safe_open(self._paths[name], "numpy") as shard:
            return np.asarray(shard.get_tensor(name), dtype=np.float32)
