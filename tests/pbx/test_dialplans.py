"""What `turnbridge dialplan` prints. tests/contract loads it into real PBXs."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bridge import shipped
from bridge.config import Config
from bridge.dialplan import Pbx, render
from bridge.errors import ConfigError

SITE = Config.model_validate(
    {
        "listen": {"host": "10.8.0.1", "allow": "10.8.0.2", "agi_port": 4600, "esl_port": 8100},
        "agents": {"vet": "vet", "after--hours": "late"},
        "routes": {
            "desk": {"fallback": 7000, "mailbox": "300@sales"},
            "vet": {"extension": "+1555*1", "context": "staff", "fallback": 205, "fax": 209},
        },
    }
)


@pytest.mark.parametrize("pbx", Pbx)
def test_the_shipped_files_are_what_the_command_prints(pbx):
    command = [Path(sys.executable).with_name("turnbridge"), "dialplan", pbx]
    (file,) = shipped.DIALPLAN.glob(f"{pbx}.*")
    assert subprocess.check_output(command, text=True) == file.read_text(), "run: make dialplans"


def test_each_agent_gets_its_route_or_else_a_free_extension():
    lines = render(Pbx.ASTERISK, SITE).splitlines()
    assert [line for line in lines if "Gosub(turnbridge,s" in line] == [
        "exten => 7001,1,Gosub(turnbridge,s,1(desk,${CONTEXT},7000,300@sales,fax))",
        "exten => +1555*1,1,Gosub(turnbridge,s,1(vet,staff,205,205,209))",
        "exten => 7002,1,Gosub(turnbridge,s,1(after--hours,${CONTEXT},100,100,fax))",
    ]
    assert all("agi://10.8.0.1:4600/" in line for line in lines if "AGI(" in line)


def test_freeswitchs_is_xml_that_matches_only_the_extension():
    root = ElementTree.fromstring(render(Pbx.FREESWITCH, SITE))
    condition = root.find("extension[@name='turnbridge-vet']/condition")
    assert condition.get("expression") == r"^\+1555\*1$"
    assert condition.find("*[@application='socket']").get("data") == "10.8.0.1:8100/vet async full"
    assert root.find(".//*[@application='voicemail']").get("data") == "default sales 300"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"listen": {"agi_port": 0}}, "a fixed one"),
        ({"routes": {"desk": {"extension": 100}}}, "fallback"),
    ],
)
def test_a_dialplan_that_could_not_work_is_not_printed(settings, cause):
    with pytest.raises(ConfigError, match=cause):
        render(Pbx.ASTERISK, Config.model_validate(settings))


def test_every_address_is_none_for_a_dialplan():
    config = Config.model_validate({"listen": {"host": "0.0.0.0", "allow": "10.8.0.2"}})
    with pytest.raises(ConfigError, match="--host"):
        render(Pbx.FREESWITCH, config)
    assert "10.8.0.1:8084" in render(Pbx.FREESWITCH, config, "10.8.0.1")
