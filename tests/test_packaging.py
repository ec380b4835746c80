"""The wheel holds the prompts, sounds, dialplan and unit, and finds them away from a clone."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CLONE = Path(__file__).parents[1]
LOAD_THE_DESK = """
from bridge.agent_folder import load_agent
from bridge.config import Config

folder = Config().agent_folders["desk"]
print(folder, load_agent("desk", folder).greeting, sep="\\n")
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=CLONE, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


def contents(folder: Path) -> dict[Path, bytes]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", ["dialplan", "prompts", "sounds", "systemd"])
def test_every_shipped_file_is_in_the_wheel(unpacked, name):
    assert contents(unpacked / "bridge" / "data" / name) == contents(CLONE / name) != {}


def test_the_wheel_loads_the_desk_from_its_own_data(unpacked):
    # With -c, the current folder comes before the clone on the import path.
    printed = subprocess.check_output(
        [sys.executable, "-c", LOAD_THE_DESK], cwd=unpacked, text=True
    )
    folder, greeting = printed.splitlines()
    assert Path(folder).is_relative_to(unpacked)
    assert "Elm Court" in greeting


def test_the_wheel_prints_a_dialplan_from_its_own_templates(unpacked):
    command = [sys.executable, "-c", "from bridge.cli import main; main()", "dialplan", "freepbx"]
    printed = subprocess.check_output(command, cwd=unpacked, text=True)
    assert printed == (CLONE / "dialplan" / "freepbx.conf").read_text()
