"""The PBXs in one network namespace and Turnbridge in another, joined by a link that can die."""

import subprocess
import sys
from pathlib import Path

import pytest

NAMESPACE = ["unshare", "--user", "--map-root-user", "--net"]


def test_calls_cross_the_link_and_reach_the_fallback_when_it_or_the_server_fails(tmp_path):
    if subprocess.run([*NAMESPACE, "true"], check=False).returncode:
        pytest.skip("this user may not make network namespaces")
    command = [*NAMESPACE, sys.executable, "-m", "lab.two_hosts", tmp_path]
    tests = Path(__file__).parents[1]
    result = subprocess.run(command, cwd=tests, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == ["crossed", "refused", "cut", "frozen", "stopped"]
