"""`turnbridge test` and `turnbridge compare`, on short calls to real servers."""

import re
import shutil

import pytest
import soundfile
import typer
from typer.testing import CliRunner

from bridge import shipped
from bridge.cli import compare, scenarios
from bridge.errors import ConfigError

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
say = "Thank you, goodbye."
overlap = 0.8
expect = ["goodbye", "banana"]
transfers_to = "205"
""",
}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_an_agents_own_scenarios_pass_and_fail(tmp_path):
    folder = shutil.copytree(shipped.ROOT / "tests" / "lab" / "bakery", tmp_path / "mine")
    (folder / "agent.toml").write_text(AGENT)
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
    assert re.findall(r'after "Thank you, goodbye.": (.*)', result.stdout) == [
        "expected 'banana'",
        "expected a transfer to 205, got a hang-up",
    ], result.stdout
    assert re.search(r"ok +zero.*\n.*agent .*north office", result.stdout, re.IGNORECASE)
    assert "1 passed, 1 failed" in result.stdout
    assert soundfile.info(tmp_path / "zero-1.wav").channels == 2
    assert not (tmp_path / "data").exists()


def test_a_configuration_does_not_differ_from_itself(tmp_path):
    folder = shutil.copytree(shipped.ROOT / "tests" / "lab" / "bakery", tmp_path / "mine")
    (folder / "agent.toml").write_text(AGENT)
    config, scenario = tmp_path / "own.toml", tmp_path / "bye.toml"
    config.write_text('default_agent = "mine"\nagents.mine = "mine"')
    scenario.write_text('[[step]]\nsay = "Goodbye."\noverlap = 0.6\nhangs_up = true')
    out = tmp_path / "report.html"
    result = run("compare", config, config, scenario, VOICE, "--together", f"--out={out}")
    assert "is better" not in result.stdout
    assert re.search(r"failed expectations +0.00 per call +0.00 per call +same", result.stdout)
    assert re.search(r"median gap +\d+ ms +\d+ ms", result.stdout), result.stdout
    assert "median gap" in out.read_text().lower()


def test_compare_names_a_side_that_is_not_there(tmp_path):
    with pytest.raises(ConfigError, match="a configuration file or an AudioSocket HOST:PORT"):
        run("compare", tmp_path / "missing.toml", tmp_path / "missing.toml")
