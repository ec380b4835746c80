import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import soundfile

from bridge.config import Config
from bridge.engines.models.store import place_of

FREE_PORTS = "listen.audiosocket_port = 0\nlisten.agi_port = 0\n"


def turnbridge(folder, settings, *arguments):
    (folder / "turnbridge.toml").write_text(settings)
    command = [Path(sys.executable).with_name("turnbridge"), *arguments, "-c", "turnbridge.toml"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def assert_refuses(result, *words):
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert all(word in result.stderr for word in words), result.stderr


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        settings = f"listen.audiosocket_port = 0\nlisten.agi_port = {holder.getsockname()[1]}"
        result = turnbridge(tmp_path, settings, "serve")
    assert_refuses(result, "Address already in use", "set listen.agi_port to another port")


def test_missing_models(tmp_path):
    result = turnbridge(tmp_path, f'{FREE_PORTS}models.folder = "empty"', "serve")
    assert_refuses(result, "is missing", "run: turnbridge models pull")


def test_a_damaged_model(tmp_path):
    models = Config().models
    copy = place_of(models.model_copy(update={"folder": tmp_path}), "whisper")
    copy.mkdir(parents=True)
    for file in place_of(models, "whisper").iterdir():
        (copy / file.name).write_bytes(file.read_bytes().replace(b"Whisper", b"Whimper", 1))
    result = turnbridge(tmp_path, f'{FREE_PORTS}models.folder = "."', "serve")
    assert_refuses(result, str(copy), "run: turnbridge models pull")


def test_an_admins_own_model_that_does_not_load(tmp_path):
    (tmp_path / "own.gguf").write_text("not a model")
    result = turnbridge(tmp_path, f'{FREE_PORTS}models.llm = "./own.gguf"', "serve")
    assert_refuses(result, "the llm engine cannot start", "own.gguf", "[models]")


@pytest.mark.parametrize("address", ["127.0.0.1:1", "nonsense"])
def test_a_benchmark_with_no_agent_to_call(tmp_path, address):
    assert_refuses(turnbridge(tmp_path, "", "bench", "latency", address), "no AudioSocket agent")


def test_the_demo_with_the_other_voice_detector(tmp_path):
    question = 'say = "On what day is the rubbish collected?"\nexpect = ["tuesday"]'
    (tmp_path / "one.toml").write_text(f'voice = "en_US-ljspeech-medium"\n[[step]]\n{question}')
    result = turnbridge(tmp_path, 'vad = "webrtc"', "demo", "--scenario", "one.toml")
    assert re.search(r"agent .*Tuesday.*\(reply gap \d+ ms\)", result.stdout), (
        result.stdout + result.stderr
    )
    assert "AGI(agi://127.0.0.1:4573/" in result.stdout
    sides, _ = soundfile.read(tmp_path / "demo.wav")
    caller_starts, agent_starts = (abs(sides) > 0.05).argmax(axis=0)
    assert agent_starts < caller_starts
