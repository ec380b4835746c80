from dataclasses import replace

import pytest

from bridge import tomlfile
from bridge.actions.checking import mistakes
from bridge.actions.definition import Action
from bridge.errors import ConfigError

URL = 'url = "https://127.0.0.1/"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "flow.toml").write_text(text)
        return tomlfile.load(tmp_path / "flow.toml", Action)

    return load


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "exactly one of url and python"),
        (URL + 'python = "a:b"', "exactly one of url and python"),
        ('url = "ftp://127.0.0.1/s3cret"', "expected an http:// or https://"),
        ('url = "http://127.0.0.1:s3cret/"', "expected an http:// or https://"),
        ('url = "http://me:s3cret@127.0.0.1/"', "Authorization header"),
        ('url = "http://{note}.localhost/"\narguments = ["note"]', "only in the path"),
        ('url = "http://127.0.0.1/?q={note}"\narguments = ["note"]', "only in the path"),
        ('url = "http://127.0.0.1/{note}"', "'note' to be one of the arguments"),
        (URL + 'headers = "s3cret"', ":2: headers: expected a table"),
        (URL + 'headers.Token = "s3cret\\r\\nX: y"', "Token: expected one line"),
        (URL + 'headers.Token = ["s3cret"]', "Token: expected one line"),
        (URL + 'headers.Idempotency-Key = "s3cret"', "sets this header itself"),
        (URL + 'settings.token = "s3cret"', ":2: settings: expected only beside python"),
        ('python = "a:b"\nmethod = "GET"', "method: expected only beside url"),
        ('python = "actions.py"', "FILE.py:FUNCTION"),
    ],
)
def test_a_mistake_is_explained_without_its_secret(load, text, cause):
    with pytest.raises(ConfigError) as raised:
        load(text)
    assert cause in str(raised.value)
    assert "s3cret" not in str(raised.value)


def test_printing_an_action_shows_no_secret(load):
    assert "s3cret" not in repr(load('url = "http://127.0.0.1/s3cret"\nheaders.Token = "s3cret"'))


def test_only_a_repeat_has_the_same_key(asking):
    first = asking({"note": "a", "name": "b"}, python="a:b")
    assert replace(first, arguments={"name": "b", "note": "a"}).key == first.key
    changes = {"call": "c", "agent": "c", "name": "c", "attempt": 2, "arguments": {"note": "ab"}}
    assert len({first.key, *(replace(first, **{k: v}).key for k, v in changes.items())}) == 6


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("raise SystemExit\ndef act(context, day, note=''): ...", []),
        ("def act(context, **values): ...", []),
        ("from elsewhere import act", []),
        ("from elsewhere import *", []),
        ("def other(context, day): act()", ["FILE has no function act"]),
        (
            "def act(context, *, when): ...",
            ["act needs when among the arguments", "act has no parameter day"],
        ),
        ("def act(): ...", ["expected act to take the context as its first parameter"]),
        ("async def act(c, day): ...", ["expected act to be a plain function, not an async one"]),
        ("def act(:", ["FILE is not valid Python: invalid syntax (actions.py, line 1)"]),
        (None, ["cannot read FILE: No such file or directory"]),
    ],
)
def test_a_file_beside_the_flow_is_checked(load, tmp_path, source, found):
    file = tmp_path / "actions.py"
    if source:
        file.write_text(source)
    action = load('python = "actions.py:act"\narguments = ["day"]')
    assert [each.replace(str(file), "FILE") for each in mistakes(action)] == found


def test_a_module_is_checked_without_importing_its_package(tmp_path, monkeypatch):
    (tmp_path / "shop/inner").mkdir(parents=True)
    (tmp_path / "shop/__init__.py").write_text("raise RuntimeError")
    (tmp_path / "shop/inner/orders.py").write_text("def act(context): ...")
    monkeypatch.syspath_prepend(tmp_path)
    assert mistakes(Action(python="shop.inner.orders:act")) == []
    assert "has no function other" in mistakes(Action(python="shop.inner.orders:other"))[0]
    for module in ("shop.json", "shop.inner.orders.json", "no_such_shop.json"):
        assert f"no module {module} is installed" in mistakes(Action(python=f"{module}:act"))[0]
