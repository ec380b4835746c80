"""Reading a TOML file that an admin wrote, so that a mistake names its line, key and cure."""

import difflib
import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    SecretStr,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails

from bridge.errors import ConfigError
from bridge.tomllines import KeyLines

MAX_FILE_BYTES = 5_000_000
NOT_UTF_8 = "expected UTF-8 text; save it as UTF-8"


@dataclass(frozen=True)
class _UnknownKey:
    """Stands in for the key's value, so that pydantic reports it among the other mistakes."""

    expected: str


class Table(BaseModel):
    """A TOML table in which an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _mark_unknown_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        known = list(cls.model_fields)
        unknown = {}
        for key in table:
            if key not in known:
                close = difflib.get_close_matches(key.lower(), known, 1)
                unknown[key] = _UnknownKey(close[0] if close else "one of " + ", ".join(known))
        return table | unknown


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path.cwd()
    return folder / os.path.expanduser(path)  # noqa: PTH111 - Path's raises on an unknown user


def matching(pattern: str, expected: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"expected {expected}, got {text!r}")
        return text

    return AfterValidator(check)


def _fits_a_pbx_file(secret: Any) -> Any:
    """The mistake must not repeat the secret, as it goes to the log."""
    if not (isinstance(secret, str) and re.fullmatch(r"[!-:<-~]{1,128}", secret)):
        raise ValueError("expected 1 to 128 ASCII characters in quotes, with no space or semicolon")
    return secret


one_or_more = BeforeValidator(lambda given: [given] if isinstance(given, str | int) else given)
unquoted = BeforeValidator(lambda value: str(value) if type(value) is int else value)
Secret = Annotated[SecretStr, BeforeValidator(_fits_a_pbx_file)]
RelativePath = Annotated[Path, AfterValidator(_beside_the_file)]
WordSet = Annotated[frozenset[str], BeforeValidator(str.split)]
Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda text: re.compile(text, re.IGNORECASE))]
T = TypeVar("T", bound=Table)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ConfigError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}:{undecodable_line(error)}: {NOT_UTF_8}") from None


def undecodable_line(error: UnicodeDecodeError) -> int:
    return len((error.object[: error.start] + b".").splitlines())


def load(path: Path, table: type[T]) -> T:
    text = read_text(path)
    return validate(_parse_text(text, path), table, path, text)


def parse(path: Path) -> dict[str, Any]:
    return _parse_text(read_text(path), path)


def _parse_text(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = place[1] if place else text.rstrip().count("\n") + 1
        cause = re.sub(r"at line \d+, ", "at ", str(error))
        raise ConfigError(f"{path}:{line}: not valid TOML: {cause}") from None
    except RecursionError:
        raise ConfigError(f"{path}: not valid TOML: nested too deeply") from None


def validate(parsed: dict[str, Any], table: type[T], path: Path, text: str | None = None) -> T:
    """Given the file's text, each mistake has its line."""
    try:
        return table.model_validate(parsed, context=path.absolute().parent)
    except ValidationError as error:
        mistakes = error.errors()
    if text is None:
        raise ConfigError("\n".join(f"{path}: {_explain(each)}" for each in mistakes))
    lines = KeyLines(text)
    raise _at_lines(path, [(lines.nearest(_key_of(each)), _explain(each)) for each in mistakes])


def refuse(path: Path, mistakes: Sequence[tuple[tuple[str, ...], str]]) -> None:
    """If there are any. Each is the key that it is at, and the cause."""
    if mistakes:
        lines = KeyLines(read_text(path))
        raise _at_lines(
            path, [(lines.nearest(key), f"{'.'.join(key)}: {why}") for key, why in mistakes]
        )


def _at_lines(path: Path, found: Sequence[tuple[int, str]]) -> ConfigError:
    return ConfigError("\n".join(f"{path}:{line}: {problem}" for line, problem in sorted(found)))


def _key_of(mistake: ErrorDetails) -> tuple[str | int, ...]:
    """A check of a whole table may start its message with the key that it means."""
    named = re.match(r"Value error, ([\w.-]+): ", mistake["msg"])
    return (*mistake["loc"], *(named[1].split(".") if named else ()))


def _explain(mistake: ErrorDetails) -> str:
    parts = [
        str(part + 1) if isinstance(part, int) else part  # people count tables from one
        for part in mistake["loc"]
        if part != "[key]"
    ]
    if isinstance(mistake["input"], _UnknownKey):
        problem = f"unknown key {parts.pop()!r}: expected {mistake['input'].expected}"
    elif mistake["type"] == "value_error":
        problem = str(mistake["ctx"]["error"])
    elif mistake["type"] == "missing":
        problem = "this key is required"
    elif mistake["type"] in ("model_type", "dict_type"):
        problem = f"expected a table, got {mistake['input']!r}"
    else:
        problem = (
            f"{mistake['msg'].replace('Input should be', 'expected')}, got {mistake['input']!r}"
        )
    return ": ".join(filter(None, (".".join(parts), problem)))
