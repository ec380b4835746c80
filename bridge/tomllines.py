"""On which line each key of a TOML file stands, which tomllib does not tell."""

import re
import tomllib
from collections import Counter, deque
from collections.abc import Iterator, Sequence

Key = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[][{}=,\n]|[^][{}=,\s"'#]+""",
    re.DOTALL,
)


class KeyLines:
    """The text must be valid TOML."""

    def __init__(self, text: str) -> None:
        self._tokens = deque(_tokens(text))
        self._lines: dict[Key, int] = {}
        self._array_lengths: Counter[Key] = Counter()
        table: Key = ()
        while self._skip("\n"):
            if self._tokens[0][0] == "[":
                table = self._header()
            else:
                self._pair(table)

    def nearest(self, key: Sequence[str | int]) -> int:
        """The line of the key or, if it is not written, of the table that should hold it."""
        holders = (tuple(key[:length]) for length in range(len(key), 0, -1))
        return next((self._lines[each] for each in holders if each in self._lines), 1)

    def _header(self) -> Key:
        _, line = self._tokens.popleft()
        is_array = self._tokens[0][0] == "["
        self._skip("[")
        *parents, name = self._names(until="]")
        self._skip("]")
        key: Key = ()
        for parent in parents:
            key += (parent,)
            if key in self._array_lengths:
                key += (self._array_lengths[key] - 1,)
        key += (name,)
        if is_array:
            self._array_lengths[key] += 1
            key += (self._array_lengths[key] - 1,)
        self._note(key, line)
        self._lines[key] = line
        return key

    def _pair(self, table: Key) -> None:
        line = self._tokens[0][1]
        self._value((*table, *self._names(until="=")), line)

    def _value(self, key: Key, line: int) -> None:
        self._note(key, line)
        opener, _ = self._tokens.popleft()
        if opener in ("[", "{"):
            index = 0
            while self._skip("\n", ",") and self._tokens[0][0] not in ("]", "}"):
                if opener == "[":
                    self._value((*key, index), self._tokens[0][1])
                else:
                    self._pair(key)
                index += 1
            self._tokens.popleft()
        while self._tokens and self._tokens[0][0] not in ("\n", ",", "]", "}"):
            self._tokens.popleft()  # the time after a date

    def _names(self, until: str) -> Iterator[str]:
        written = "".join(iter(lambda: self._tokens.popleft()[0], until))
        nested = tomllib.loads(f"{written} = 0")
        while nested:
            [(name, nested)] = nested.items()
            yield name

    def _note(self, key: Key, line: int) -> None:
        for length in range(1, len(key) + 1):
            self._lines.setdefault(key[:length], line)

    def _skip(self, *skipped: str) -> bool:
        """Whether anything is left."""
        while self._tokens and self._tokens[0][0] in skipped:
            self._tokens.popleft()
        return bool(self._tokens)


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for token in _TOKEN.findall(text):
        if not token.startswith("#"):
            yield token, line
        line += token.count("\n")
