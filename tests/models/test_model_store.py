import subprocess
import sys
from pathlib import Path

import pytest

from bridge.config import load_config
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.pull import pull
from bridge.engines.models.store import locate, locate_weights
from bridge.errors import ModelError


def configured(folder: Path, setting: str, *files: str) -> ModelChoice:
    (folder / "own").mkdir()
    for file in files:
        (folder / "own" / file).write_text("content")
    (folder / "turnbridge.toml").write_text(f"[models]\n{setting}")
    return load_config(folder / "turnbridge.toml").models


@pytest.mark.parametrize("name", ["own", "./own", "own/a.gguf"])
def test_a_local_model_is_found_beside_the_configuration_and_left_as_it_is(tmp_path, name):
    choice = configured(tmp_path, f'llm = "{name}"', "a.gguf")
    assert pull(choice, "llm") == locate(choice, "llm") == tmp_path / "own"
    assert [path.name for path in (tmp_path / "own").iterdir()] == ["a.gguf"]


def test_a_named_file_is_picked_from_among_others(tmp_path):
    choice = configured(tmp_path, 'voice = "own/b.onnx"', "a.onnx", "b.onnx", "b.onnx.json")
    assert locate_weights(choice, "voice") == tmp_path / "own" / "b.onnx"


@pytest.mark.parametrize(
    ("role", "name", "files", "message"),
    [
        ("llm", "./gone", (), "gone is missing"),
        ("llm", "own", ("a.gguf", "b.gguf"), "holds 2 .* one must be named"),
        ("llm", "own/a.bin", ("a.bin",), r"is not a \*\.gguf file"),
        ("voice", "own", ("a.onnx", "b.onnx.json"), r"a\.onnx\.json is missing"),
        ("embedder", "own", ("model.bin",), "converted for an earlier version"),
        ("embedder", "own/model.bin", ("model.bin",), "converted for an earlier version"),
        ("embedder", "own", ("mpnet.onnx", "tokenizer.json"), r"onnx\.data is missing"),
        ("whisper", "own", ("model.bin", "config.json"), r"tokenizer\.json is missing"),
    ],
)
def test_what_a_local_model_lacks_is_named(tmp_path, role, name, files, message):
    choice = configured(tmp_path, f'{role} = "{name}"', *files)
    with pytest.raises(ModelError, match=f"{message}.*change models.{role}"):
        locate(choice, role)


def test_the_server_does_not_load_the_libraries_that_fetch_and_convert():
    script = "import sys, bridge.cli.models; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"huggingface_hub", "gguf", "onnx", "ctranslate2", "bm25s"}.intersection(loaded)
