import contextlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

from lab.processes import ServeProcess

from bridge import shipped


def test_the_benchmark_command_measures_from_outside(tmp_path):
    desk = shutil.copytree(shipped.AGENTS / "desk", tmp_path / "desk")
    (desk / "agent.toml").write_text('greeting = "Elm Court maintenance."')  # calls take real time
    config = tmp_path / "turnbridge.toml"
    config.write_text(
        'data_folder = "."\nagents.desk = "desk"\n'
        "[listen]\naudiosocket_port = 0\nagi_port = 0\nesl_port = 0"
    )
    with contextlib.closing(ServeProcess(config)) as server:
        server.wait_until_ready()
        command = [Path(sys.executable).with_name("turnbridge"), "bench", "latency", "--json"]
        command += [server.wait_for(r"AudioSocket on (\S+),")[1], "--calls=2", "--turns=2"]
        row = json.loads(subprocess.check_output([*command, "--voice=en_US-ljspeech-medium"]))
    assert (row["calls"], row["turns"], row["answered"], row["right"]) == (2, 2, 2, 2), row
    assert 0 < row["median_ms"] <= row["p95_ms"]
