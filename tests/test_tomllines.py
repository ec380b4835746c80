import tomllib

from hypothesis import given
from hypothesis import strategies as st

from bridge.tomllines import KeyLines

VALUES = [
    "1",
    "1979-05-27 07:32:00",
    '"a # \\" ]"',
    "'\\'",
    '""',
    '"""\nkey = 1\n[[step]]\n""""',
    "'''\n# '\n'''",
    "[\n  1, # ]\n  [2, {a = '}'}],\n]",
    "{a.b = 1, c = []}",
    "{}",
]
NAMES = ["key{}", '"key{}"', " 'key{}' . inner"]
HEADERS = ["", "[[step]]", "[[ step ]]\n[step.inner]  # [x]"]
ENTRIES = st.tuples(*map(st.sampled_from, (HEADERS, NAMES, VALUES)))


@given(st.lists(ENTRIES))
def test_each_key_is_found_on_its_line(entries):
    text, table, steps, lines = "", (), 0, {}
    for number, (header, name, value) in enumerate(entries):
        if header:
            table = ("step", steps, "inner") if "inner" in header else ("step", steps)
            steps += 1
        text += f"{header}\n"
        lines[(*table, f"key{number}")] = text.count("\n") + 1
        text += f"{name.format(number)} = {value}\n"
    tomllib.loads(text)
    found = KeyLines(text)
    assert {key: found.nearest(key) for key in lines} == lines
