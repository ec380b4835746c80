import re
import shutil
import subprocess
import sys
from pathlib import Path

import soundfile

from bridge import shipped


def test_the_demo_with_the_other_voice_detector(tmp_path):
    question = 'say = "On what day is the rubbish collected?"\nexpect = ["tuesday"]'
    (tmp_path / "one.toml").write_text(f'voice = "en_US-ljspeech-medium"\n[[step]]\n{question}')
    desk = shutil.copytree(shipped.AGENTS / "desk", tmp_path / "desk")
    (desk / "agent.toml").write_text('greeting = "Elm Court maintenance."')  # calls take real time
    (tmp_path / "own.toml").write_text('vad = "webrtc"\nagents.desk = "desk"')
    command = [Path(sys.executable).with_name("turnbridge"), "demo", "--config=own.toml"]
    command += ["--scenario=one.toml"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert re.search(r"agent .*Tuesday.*\(reply gap \d+ ms\)", result.stdout), (
        result.stdout + result.stderr
    )
    assert "turnbridge dialplan asterisk" in result.stdout
    sides, _ = soundfile.read(tmp_path / "demo.wav")
    caller_starts, agent_starts = (abs(sides) > 0.05).argmax(axis=0)
    assert agent_starts < caller_starts
