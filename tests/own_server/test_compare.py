"""`turnbridge test` and `turnbridge compare`, on short calls to real servers."""

import re
import shutil
import socketserver
import threading
import time

import numpy as np
import pytest
import soundfile
import typer
from typer.testing import CliRunner

from bridge import shipped
from bridge.audio import pcm
from bridge.cli import compare, scenarios
from bridge.errors import ConfigError
from bridge.pbx.asterisk.frames import AUDIO_KINDS, Frame, Kind

app = typer.Typer()
app.command()(scenarios.test)
app.command()(compare.compare)

VOICE = "--voice=en_US-ljspeech-medium"
AGENT = """greeting = "Hello."
when.line.north.greeting = "This is the north office."
"""
SCENARIOS = {
    "zero": """variables.line = "north"
[[step]]
press = "0"
overlap = 1.6
transfers_to = "205"
""",
    "wrong": """network = { jitter = 0.04, loss = 0.01 }
[[step]]
say = "Thank you, that is all. Goodbye."
overlap = 0.8
expect = ["calling", "banana"]
transfers_to = "205"
""",
}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(shipped.ROOT / "tests" / "lab" / "bakery", tmp_path / "mine")
    (folder / "agent.toml").write_text(AGENT)
    return folder


def test_an_agents_own_scenarios_pass_and_fail(tmp_path, folder):
    (folder / "scenarios").mkdir()
    for name, text in SCENARIOS.items():
        (folder / "scenarios" / f"{name}.toml").write_text(text)
    (tmp_path / "own.toml").write_text(
        'data_folder = "data"\nagents.mine = "mine"\n'
        '[routes.mine]\nfallback = "100"\ntargets.operator = "205"'
    )
    options = f"--config={tmp_path / 'own.toml'}", "--at-once=2", "--show", f"--save={tmp_path}"
    result = run("test", "mine", VOICE, *options)
    assert result.exit_code == 1
    assert re.findall(r'after "Thank you, .*?": (.*)', result.stdout) == [
        "expected 'banana'",
        "expected a transfer to 205, got a hang-up",
    ], result.stdout
    assert re.search(r"ok +zero.*\n.*agent .*north", result.stdout, re.I), result.stdout
    assert "1 passed, 1 failed" in result.stdout
    assert soundfile.info(tmp_path / "zero-1.wav").channels == 2
    assert not (tmp_path / "data").exists()


@pytest.fixture
def rude_agent(mouth):
    """An AudioSocket agent that says its piece twice over the caller, and hangs up."""
    line = pcm.resample(mouth.say("Okay, goodbye.", "en_US-ljspeech-medium"), 16000, 8000)
    audio = np.concatenate([line, pcm.silence(0.9, 8000), line])

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            for at in range(0, len(audio), 160):
                payload = pcm.to_linear(audio[at : at + 160])
                self.request.sendall(Frame(AUDIO_KINDS[8000], payload).encode())
                time.sleep(0.02)
            self.request.sendall(Frame(Kind.HANGUP, b"").encode())
            while self.request.recv(65536):
                pass

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield "{}:{}".format(*server.server_address)
        server.shutdown()


def test_a_configuration_is_compared_with_an_address(tmp_path, folder, rude_agent):
    config, scenario, out = (tmp_path / each for each in ("own.toml", "bye.toml", "report.html"))
    config.write_text('default_agent = "mine"\nagents.mine = "mine"')
    scenario.write_text('[[step]]\nsay = "Thank you, that is all. Goodbye."\noverlap = 0.7')
    result = run("compare", config, rude_agent, scenario, VOICE, "--together", f"--out={out}")
    row = r"repeated sentences +0.00 per call +1.00 per call +within the noise"  # of three pairs
    assert re.search(row, result.stdout), result.stdout
    assert "repeated sentences" in out.read_text().lower()


def test_compare_names_a_side_that_is_not_there(tmp_path):
    with pytest.raises(ConfigError, match="a configuration file or an AudioSocket HOST:PORT"):
        run("compare", tmp_path / "missing.toml", tmp_path / "missing.toml")
