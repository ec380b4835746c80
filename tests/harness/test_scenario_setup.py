"""Scenario files, the bad line, and what a server of the harness's own may reach."""

import pytest

from bridge import shipped
from bridge.config import Config
from bridge.errors import ConfigError
from bridge.harness.cases import scenario_files
from bridge.harness.network import Link
from bridge.harness.own_server import kept_apart
from bridge.harness.scenario import Network, load_scenario


def test_the_desk_has_ten_scenarios_that_load():
    scenarios = [load_scenario(path) for path in scenario_files([], shipped.AGENTS / "desk")]
    assert len(scenarios) == 10
    assert [each.prompt.is_file() for each in scenarios if each.prompt] == [True]


def test_an_unknown_scenario_lists_the_known_ones():
    with pytest.raises(ConfigError, match=r"adress: expected .* or one of address, backchannel"):
        scenario_files(["adress"], None)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ('at_most = { splits = 0 }\n[[step]]\nsay = "Hi"', ":1: at_most.*'turn splits'"),
        ('[[step]]\nsay = "Hi"\nlisten = false\nagain = true', "no again where listen is false"),
        ('[[step]]\nsay = "Bye"\nhangs_up = true\n[[step]]\npause = 1', "only in the last step"),
        ('network.loss = 5\n[[step]]\nsay = "Hi"', ":1: network.loss"),
        ('caller_id = "1\\n2"\n[[step]]\nsay = "Hi"', "caller_id: expected digits"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(tmp_path, text, mistake):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(ConfigError, match=mistake):
        load_scenario(tmp_path / "bad.toml")


def carried(take=0, **network):
    """Each packet that arrives, and how many frames late."""
    link = Link(Network(**network), take)
    return [(int(each), at - int(each)) for at in range(2000) for each in link.carry(b"%d" % at)]


def test_a_bad_line_loses_and_delays_packets_the_same_way_for_a_seed():
    assert carried() == [(at, 0) for at in range(2000)]
    bad = carried(jitter=0.06, loss=0.1)
    assert len(bad) == pytest.approx(1800, abs=40)
    assert bad == sorted(bad)
    assert {late for _, late in bad} == {0, 1, 2, 3}
    assert bad == carried(jitter=0.06, loss=0.1)
    assert carried(jitter=0.06, loss=0.1, seed=1) != bad != carried(1, jitter=0.06, loss=0.1)


def test_an_own_server_keeps_the_agents_and_reaches_nobody(tmp_path):
    real = Config(
        mail={"sender": "a@example.com", "to": "b@example.com", "host": "localhost"},
        webhook={"url": "http://127.0.0.1:9/hook"},
        ami={"secret": "secret"},
        websocket={},
        routes={"desk": {"fallback": "100"}},
    )
    own = kept_apart(real, tmp_path)
    assert (own.webhook, own.ami, own.websocket) == (None, None, None)
    assert (own.delivers, own.mail.sendmail.name) == (True, "true")
    assert (own.data_folder, own.routes) == (tmp_path, real.routes)
    assert (own.listen.audiosocket_port, own.listen.agi_port, own.listen.esl_port) == (0, 0, 0)
    assert not kept_apart(Config(), tmp_path).delivers
