import errno
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import get_args

import pytest
from huggingface_hub import constants
from mock_hub import MockHub

from bridge.engines.models import manifest
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.pull import pull
from bridge.engines.models.store import Role, locate, locate_weights, place_of
from bridge.errors import ModelError

READY_LLM = "bartowski/SmolLM2-1.7B-Instruct-GGUF"
LARGE = bytes(range(256)) * 50_000  # more than the client holds back before it writes


def files(*names: str) -> dict[str, bytes]:
    return {name: name.encode() for name in names}


@pytest.fixture
def hub(monkeypatch):
    with MockHub() as hub:
        voices = [f"en/en_US-{name}-medium.onnx" for name in ("ljspeech", "john")]
        hub.repos = {
            "Systran/faster-whisper-base": files(
                "model.bin", "config.json", "tokenizer.json", "vocabulary.txt", "README.md"
            ),
            READY_LLM: files("a-Q4_K_M.gguf", "a-Q4_0_4_4.gguf", "a-Q4_0.gguf", "a-Q8_0.gguf"),
            "rhasspy/piper-voices": files(*voices, *(f"{voice}.json" for voice in voices)),
            "google/flan-t5-large": dict.fromkeys(
                ("model.bin", "config.json", "tokenizer.json", "shared_vocabulary.json"), b"judge"
            ),
            "sentence-transformers/all-mpnet-base-v2": files(
                "mpnet.onnx", "mpnet.onnx.data", "tokenizer.json"
            ),
        }
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        threading.Thread(target=hub.serve_forever, args=(0.01,)).start()
        yield hub
        hub.release.set()
        hub.shutdown()


@pytest.fixture
def choice(tmp_path):
    return ModelChoice(folder=tmp_path / "models")


@pytest.fixture
def start_command(hub, choice, tmp_path):
    config = tmp_path / "turnbridge.toml"
    config.write_text(f'[models]\nfolder = "{choice.folder}"')
    started = []

    def start(*options: str) -> subprocess.Popen[str]:
        command = [Path(sys.executable).with_name("turnbridge"), "models", "pull", "-c", config]
        started.append(
            subprocess.Popen(
                [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def wait_for_part_of_the_download(choice: ModelChoice) -> None:
    deadline = time.monotonic() + 30
    while not any(part.stat().st_size > 1e6 for part in choice.folder.glob("llm/*/downloads/*")):
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("role", "weights", "content"),
    [
        ("whisper", "model.bin", b"model.bin"),
        ("llm", "a-Q4_0.gguf", b"a-Q4_0.gguf"),
        ("voice", "en_US-ljspeech-medium.onnx", b"en/en_US-ljspeech-medium.onnx"),
        ("embedder", "mpnet.onnx", b"mpnet.onnx"),
    ],
)
def test_takes_the_ready_made_build_and_then_needs_no_network(hub, choice, role, weights, content):
    folder = pull(choice, role)
    assert locate_weights(choice, role) == folder / weights
    assert (folder / weights).read_bytes() == content
    hub.requests.clear()
    assert pull(choice, role) == folder
    assert not hub.requests


def test_turns_to_the_publisher_when_the_ready_made_build_is_refused(hub, choice):
    hub.repos[choice.llm] = files("own-q4_k_m.gguf")
    del hub.repos[READY_LLM]
    assert (pull(choice, "llm") / "own-q4_k_m.gguf").exists()


def test_an_embedder_converted_for_ctranslate2_is_refused_and_pulled_again(hub, choice):
    folder = place_of(choice, "embedder")
    folder.mkdir(parents=True)
    for name, content in files("model.bin", "tokenizer.json", "vocabulary.json").items():
        (folder / name).write_bytes(content)
    manifest.write(folder, source=choice.embedder)
    with pytest.raises(ModelError, match=r"earlier version.*run: turnbridge models pull"):
        locate(choice, "embedder")
    assert pull(choice, "embedder") == locate(choice, "embedder")
    assert not (folder / "model.bin").exists()


def test_a_name_may_pick_one_gguf_file(hub, choice):
    folder = pull(choice.model_copy(update={"llm": f"{READY_LLM}:a-Q8_0.gguf"}), "llm")
    assert [path.name for path in folder.glob("*.gguf")] == ["a-Q8_0.gguf"]


@pytest.mark.parametrize("file", ["model.bin", "vocabulary.txt", manifest.FILE_NAME])
@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(path.read_bytes()[:3]),
        lambda path: path.write_bytes(path.read_bytes()[::-1]),
    ],
    ids=["deleted", "cut short", "same size"],
)
def test_damage_is_named_with_its_fix_and_the_fix_works(hub, choice, file, damage):
    path = pull(choice, "whisper") / file
    original = path.read_bytes()
    damage(path)
    with pytest.raises(ModelError, match=f"{path} is .*run: turnbridge models pull"):
        locate(choice, "whisper")
    pull(choice, "whisper")
    assert (locate(choice, "whisper") / file).read_bytes() == original


def test_a_garbled_download_is_not_kept(hub, choice):
    hub.garbled.add("a-Q4_0.gguf")
    with pytest.raises(ModelError, match="arrived damaged"):
        pull(choice, "llm")
    hub.garbled.clear()
    assert (pull(choice, "llm") / "a-Q4_0.gguf").read_bytes() == b"a-Q4_0.gguf"


@pytest.mark.parametrize(
    ("role", "name", "message"),
    [
        ("whisper", "nobody/nothing", "answered 403 for nobody/nothing; check the name"),
        ("whisper", READY_LLM, "has no vocabulary.json"),
        ("embedder", "two words/and/more", "expected owner/repository"),
        ("voice", "en_US-jon-medium", "expected a name like en_US-john-medium"),
        ("llm", f"{READY_LLM}:b.gguf", "has no b.gguf"),
        ("llm", f"{READY_LLM}:a-00001-of-00002.gguf", "not split into parts"),
        ("llm", "sentence-transformers/all-mpnet-base-v2", "has no Q4_0 or Q4_K_M"),
    ],
)
def test_a_wrong_name_is_explained(hub, choice, role, name, message):
    with pytest.raises(ModelError, match=message):
        pull(choice.model_copy(update={role: name}), role)


@pytest.mark.parametrize(
    ("config", "message"),
    [(b'{"model_type": "qwen2"}', "name a GGUF build"), (b"<html>", "not as expected")],
)
def test_what_cannot_be_converted_is_refused_before_its_weights(hub, choice, config, message):
    hub.repos["some/model"] = {"config.json": config, "model.safetensors": b"weights"}
    with pytest.raises(ModelError, match=message):
        pull(choice.model_copy(update={"llm": "some/model"}), "llm")
    assert hub.downloads == [("config.json", 0)]


def test_no_network(hub, choice):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(ModelError, match="check the network"):
        pull(choice, "whisper")


def test_a_full_disk(hub, choice, monkeypatch):
    def fill_up(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ModelError, match="no space left"):
        patch.setattr(manifest, "write", fill_up)
        pull(choice, "llm")
    with pytest.raises(ModelError, match="is missing"):
        locate(choice, "llm")
    pull(choice, "llm")
    assert hub.downloads == [("a-Q4_0.gguf", 0)]


def test_an_unwritable_folder(hub, choice):
    choice.folder.touch()  # permissions would not stop root
    with pytest.raises(ModelError, match=r"cannot write .* change models\.folder"):
        pull(choice, "llm")


def test_another_user_can_read_the_models_whatever_the_umask(hub, choice):
    umask = os.umask(0o077)
    try:
        folder = pull(choice, "voice")
    finally:
        os.umask(umask)
    assert {path.stat().st_mode & 0o777 for path in folder.iterdir()} == {0o644}
    assert {path.stat().st_mode & 0o777 for path in (folder, *folder.parents[:2])} == {0o755}


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_pull_is_not_ready_and_resumes(hub, choice, start_command, interruption):
    hub.repos[READY_LLM] = {"a-Q4_0.gguf": LARGE}
    hub.held.add("a-Q4_0.gguf")
    process = start_command()
    wait_for_part_of_the_download(choice)
    process.send_signal(interruption)
    assert process.wait(5) == -interruption
    with pytest.raises(ModelError, match="is missing"):
        locate(choice, "llm")

    hub.release.set()
    assert (pull(choice, "llm") / "a-Q4_0.gguf").read_bytes() == LARGE
    first, second = (start for file, start in hub.downloads if file == "a-Q4_0.gguf")
    assert (first, second > 1e6) == (0, True)
    assert not list(choice.folder.glob("llm/*.partial"))


def test_two_pulls_at_once_download_each_file_once(hub, choice, start_command):
    hub.repos[READY_LLM] = {"a-Q4_0.gguf": LARGE}
    hub.held.add("a-Q4_0.gguf")
    first = start_command()
    wait_for_part_of_the_download(choice)
    second = start_command("--voice", "en_US-john-medium")
    assert any(line.startswith("llm") and "waiting" in line for line in second.stdout)
    hub.release.set()
    assert (first.wait(30), second.wait(30)) == (0, 0)
    assert hub.downloads.count(("a-Q4_0.gguf", 0)) == 1
    john = choice.model_copy(update={"voice": "en_US-john-medium"})
    assert all(locate(john, role).is_dir() for role in get_args(Role))


def test_one_failure_does_not_stop_the_other_models(choice, start_command):
    process = start_command("--voice", "nobody")
    output, _ = process.communicate(timeout=30)
    assert process.returncode == 1
    assert output.count(": ready in ") == 5
    assert "turnbridge: voice model nobody: " in output
    assert "Traceback" not in output
