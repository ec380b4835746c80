"""Reading a TOML file that an admin wrote, so that a mistake names the file, key and cure."""

import difflib
import os
import re
import tomllib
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

MAX_FILE_BYTES = 5_000_000


class Table(BaseModel):
    """A TOML table in which an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        known = list(cls.model_fields)
        for key in table if isinstance(table, dict) else ():
            if key not in known:
                close = difflib.get_close_matches(key.lower(), known, 1)
                expected = close[0] if close else "one of " + ", ".join(known)
                raise ValueError(f"unknown key {key!r}: expected {expected}")
        return table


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
    except UnicodeDecodeError:
        raise ConfigError(f"{path}: expected UTF-8 text; save it as UTF-8") from None


def load(path: Path, table: type[T]) -> T:
    return validate(parse(path), table, path)


def parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise ConfigError(f"{path}: not valid TOML: nested too deeply") from None


def validate(parsed: dict[str, Any], table: type[T], path: Path) -> T:
    try:
        return table.model_validate(parsed, context=path.absolute().parent)
    except ValidationError as error:
        raise ConfigError("\n".join(_explain(path, each) for each in error.errors())) from None


def _explain(path: Path, mistake: ErrorDetails) -> str:
    key = ".".join(
        str(part + 1) if isinstance(part, int) else part  # people count tables from one
        for part in mistake["loc"]
        if part != "[key]"
    )
    if mistake["type"] == "value_error":
        problem = str(mistake["ctx"]["error"])
    elif mistake["type"] == "missing":
        problem = "this key is required"
    elif mistake["type"] in ("model_type", "dict_type"):
        problem = f"expected a table, got {mistake['input']!r}"
    else:
        problem = (
            f"{mistake['msg'].replace('Input should be', 'expected')}, got {mistake['input']!r}"
        )
    return ": ".join(filter(None, (str(path), key, problem)))
