import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bridge import shipped
from bridge.agent_folder import load_agent
from bridge.config import Config, Listen, load_config
from bridge.errors import ConfigError
from bridge.harness.scenario import load_scenario

MAIL = '[mail]\nsender = "phone@example.com"\nto = "desk@example.com"\n'


def test_with_no_file_the_desk_answers_on_loopback():
    config = load_config(None)
    listen = config.listen
    assert (listen.host, listen.audiosocket_port, listen.agi_port) == ("127.0.0.1", 9092, 4573)
    assert config.agent_folders == {"desk": shipped.AGENTS / "desk"}
    assert not config.delivers


def test_folders_are_relative_to_the_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "turnbridge.toml"
    path.write_bytes(b'\xef\xbb\xbfdefault_agent = "vet"\r\n[agents]\r\nvet = "agents/vet"\r\n')
    assert load_config(path).agent_folders == {"vet": tmp_path / "agents/vet"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('vad = "neural"', "vad: expected 'silero' or 'webrtc', got 'neural'"),
        ("max_calls = true", "max_calls: expected a valid integer, got True"),
        ("[listen]\nagi_port = 70000", "listen.agi_port: expected less than or equal to 65535"),
        ("[listen]\nAGI_Port = 1", "listen: unknown key 'AGI_Port': expected agi_port"),
        ('[listen]\nhost = "0.0.0.0"', 'listen: expected allow = ["ADDRESS OF THE PBX"]'),
        ('listen.allow = ["0.0.0.0/0"]', "listen.allow.1: expected the PBX's own address"),
        ('listen.allow = ["pbx.example"]', 'listen.allow.1: expected "10.8.0.2"'),
        ('websocket.username = "pbx"', "websocket: expected a password"),
        ('websocket.key = "key.pem"', "websocket: expected a certificate"),
        ("[ami]", "ami.secret: this key is required"),
        (MAIL, 'mail: expected host = "SMTP SERVER" or sendmail'),
        (MAIL + 'sendmail = "s"\nport = 25', "mail: expected no port beside sendmail"),
        (MAIL + 'host = "h"\nusername = "u"', "mail: expected both a username and a password"),
        (
            MAIL + 'host = "h"\nusername = "u"\npassword = "p"\nsecurity = "none"',
            "mail: security: expected 'starttls' or 'tls'",
        ),
        ('mail = { host = "h", sender = "a@b.c" }', "mail.to: this key is required"),
        ('mail = { host = "h", sender = "a@b.c", to = "-a@b.c" }', "mail.to: expected one address"),
        ('webhook.url = "http://u:p@example.com"', "webhook.url: expected https"),
        ('webhook.url = "https://example.com:x"', "webhook.url: expected a URL"),
        ("messages.keep_days = 0", "messages.keep_days: expected greater than or equal to 1"),
        ("routes.vet.fallback = 100", "routes.vet: expected one of desk"),
        ('routes.desk.fallback = "1,2"', "routes.desk.fallback: expected an extension"),
        ('routes.desk.fallback = "100\\n"', "routes.desk.fallback: expected an extension"),
        ('routes.desk.context = "${X}"', "routes.desk.context: expected a context"),
        ("routes.desk.targets.billing = 205", "routes.desk: expected a fallback"),
        ("routes.desk = { extension = 1, fallback = 1 }", "routes.desk: 1 is the agent itself"),
        (
            '[routes.desk]\nfallback = 1\ntargets = { a = 2, b = { extension = 3, names = "A" } }',
            "routes.desk: 'A' names both a and b",
        ),
        (
            'agents.vet = "v"\nroutes = { desk.extension = 7, vet.extension = 7 }',
            "routes.vet.extension: 7 is already desk's",
        ),
        ("listen = 9092", "listen: expected a table, got 9092"),
        ('default_agent = "vet"', "default_agent: expected one of desk, got 'vet'"),
        ('[agents]\n"a b" = "x"', "agents.a b: String should match pattern"),
        ("max_calls = ", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_names_the_file_the_key_and_what_was_expected(tmp_path, text, message):
    path = tmp_path / "turnbridge.toml"
    path.write_text(text)
    with pytest.raises(ConfigError) as error:
        load_config(path)
    assert re.match(rf"{path}(:\d+)?: {re.escape(message)}", str(error.value))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('# vad = 1\n\nvad = "neural"\nmax_cals = 2\n[listen]\nagi_port = -1\nx = 1', [3, 4, 6, 7]),
        ('[listen]\nallow = [\n  "10.0.0.1", # ]\n  "pbx",\n]', [4]),
        ('vad = "silero"\n\n[ami]\nport = 1', [3]),
        ('vad = "silero"\n[routes.vet]\nfallback = 1', [2]),
        ('vad = "silero"\ndefault_agent = "vet"', [2]),
        ('[routes.desk]\nfallback = 1\n[routes.desk.targets]\na = 2\n"b c" = "!"', [5]),
        ('vad = "silero"\nmax_calls = \n', [2]),
    ],
)
def test_every_mistake_names_its_line(tmp_path, text, lines):
    path = tmp_path / "turnbridge.toml"
    path.write_text(text, newline="\r\n")
    with pytest.raises(ConfigError) as error:
        load_config(path)
    assert [int(each.split(":")[1]) for each in str(error.value).splitlines()] == lines


@pytest.mark.parametrize("secret", ["12345678", '"12345678; x"', '["12345678"]'])
def test_a_mistake_in_a_secret_does_not_repeat_it(tmp_path, secret):
    (tmp_path / "turnbridge.toml").write_text(f"ami.secret = {secret}")
    with pytest.raises(ConfigError, match=r"ami\.secret: expected") as error:
        load_config(tmp_path / "turnbridge.toml")
    assert "12345678" not in str(error.value)


@pytest.mark.parametrize("key", ["mail.password", "webhook.secret", "webhook.url"])
@pytest.mark.parametrize("secret", ["12345678", '"12345678\\n"'])
def test_nor_does_a_mistake_in_a_delivery_secret(tmp_path, key, secret):
    (tmp_path / "turnbridge.toml").write_text(f"{key} = {secret}")
    with pytest.raises(ConfigError, match=f"{key}: expected") as error:
        load_config(tmp_path / "turnbridge.toml")
    assert "12345678" not in str(error.value)


@pytest.mark.parametrize(
    ("keys", "security", "port"),
    [
        ('host = "mail.example.com"', "starttls", 587),
        ('host = "mail.example.com"\nport = 25', "starttls", 25),
        ('host = "mail.example.com"\nport = 465', "tls", 465),
        ('host = "mail.example.com"\nsecurity = "tls"', "tls", 465),
        ('host = "localhost"', "none", 25),
    ],
)
def test_mail_is_encrypted_unless_it_stays_on_this_machine(tmp_path, keys, security, port):
    (tmp_path / "turnbridge.toml").write_text(MAIL + keys)
    config = load_config(tmp_path / "turnbridge.toml")
    assert (config.mail.chosen_security, config.mail.chosen_port) == (security, port)
    assert config.delivers


def test_only_listed_peers_and_this_machine_are_admitted():
    listen = Listen(host="0.0.0.0", allow=["10.8.0.2", "192.168.1.7/24"])
    peers = ["127.0.0.1", "10.8.0.2", "192.168.1.200", "10.8.0.3", "192.168.2.1"]
    assert [listen.admits(peer) for peer in peers] == [True, True, True, False, False]


KEY_NAMES = """vad max_calls listen.host listen.allow listen models.llm agents.x ami.secret
    websocket.key routes.desk mail mail.host mail.sendmail webhook.url messages.keep_days
    routes.desk.targets routes.desk.targets.x routes.desk.targets.x.names"""
KEYS = st.sampled_from(KEY_NAMES.split())
VALUES = st.sampled_from(["1", "-1", "nan", '""', '"~nobody-here/x"', '"\\u0000"', "[]", "{}"])


@given(st.dictionaries(KEYS, VALUES))
def test_any_file_gives_a_configuration_or_a_message(tmp_path_factory, table):
    path = tmp_path_factory.getbasetemp() / "generated.toml"
    path.write_text("".join(f"{key} = {value}\n" for key, value in table.items()))
    try:
        assert isinstance(load_config(path), Config)
    except ConfigError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("agent.toml", None, ": No such file"),
        ("agent.toml", b"", ":1: greeting: this key is required"),
        ("agent.toml", b'greeting = "..."', ":1: greeting: expected some words"),
        ("agent.toml", b'greeting = "Hi"\ntiming.min_wait = 9', ":2: timing: expected min_wait"),
        ("agent.toml", b'greeting = "Hi"\nwhen.a.b.greting = "x"', ":2: when.a.b: unknown key"),
        ("prompt.md", b"word\n" * 3000, ":2401: expected at most 12,000 characters"),
        ("prompt.md", "Hello.\nCafé".encode("latin-1"), ":2: expected UTF-8 text"),
        ("answers.md", b"\n## Can I park?", ":2: 'Can I park?' has no answer"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_mistake_in_an_agent_names_its_file(tmp_path, file, content, message):
    folder = shutil.copytree(shipped.AGENTS / "desk", tmp_path / "agent")
    (folder / file).unlink(missing_ok=True)
    if content is not None:
        (folder / file).write_bytes(content)
    with pytest.raises(ConfigError) as error:
        load_agent("agent", folder)
    assert str(error.value).startswith(f"{folder / file}{message}")


def test_a_scenario_step_does_one_thing(tmp_path):
    path = tmp_path / "scenario.toml"
    path.write_text('[[step]]\nsay = "Hi"\n[[step]]\nsay = "Hi"\npress = "1"')
    with pytest.raises(ConfigError, match=r":3: step\.2: expected exactly one of say, play"):
        load_scenario(path)
