import socket
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.config import Config
from bridge.engines.models.store import place_of

FREE_PORTS = "listen.audiosocket_port = 0\nlisten.agi_port = 0\nlisten.esl_port = 0\n"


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


def test_an_address_of_another_machine(tmp_path):
    result = turnbridge(tmp_path, 'listen = { host = "192.0.2.1", allow = "192.0.2.2" }', "serve")
    assert_refuses(result, "set listen.host to an address of this machine")


def test_a_certificate_that_is_none(tmp_path):
    result = turnbridge(tmp_path, f'{FREE_PORTS}websocket.certificate = "turnbridge.toml"', "serve")
    assert_refuses(result, "websocket.certificate: expected a PEM certificate")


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
