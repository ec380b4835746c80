"""An `[actions.NAME]` table of a flow, a request to run one, and what that gives back."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    StrictBool,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from bridge.tomlfile import RelativePath, Table
from bridge.values.expected import Expected

OK = "ok"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OUR_HEADERS = ("accept-encoding", "content-length", "idempotency-key", "transfer-encoding")

# No mistake repeats a URL, a header or a setting, as each can hold a secret.


def _web_address(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or not re.fullmatch(r'[!"$-~]+', url):
        raise ValueError("expected an http:// or https:// address in ASCII, with no space or #")
    if "@" in parts.netloc:
        raise ValueError("expected no password here; put an Authorization header in headers")
    if re.search("[{}]", parts.netloc + PLACEHOLDER.sub("", parts.path) + parts.query):
        raise ValueError("expected braces only in the path, around an argument's name")
    return url


def _entry_point(entry: str, info: ValidationInfo) -> str:
    """A file's name comes back as a whole path."""
    place, _, function = entry.rpartition(":")
    is_a_file = place.endswith(".py")
    names = [function] if is_a_file else [*place.split("."), function]
    if not all(map(str.isidentifier, names)):
        raise ValueError(f'expected "FILE.py:FUNCTION" or "MODULE:FUNCTION", got {entry!r}')
    if is_a_file:
        place = str(TypeAdapter(RelativePath).validate_python(place, context=info.context))
    return f"{place}:{function}"


def _a_table(table: Any) -> Any:
    if not isinstance(table, dict):
        raise ValueError("expected a table")
    return table


def _fit_to_send(headers: Any) -> Any:
    for name, value in _a_table(headers).items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise ValueError("expected names of letters, digits and -")
        if name.lower() in _OUR_HEADERS:
            raise ValueError(f"{name}: Turnbridge sets this header itself")
        if not (isinstance(value, str) and re.fullmatch(r"[!-~]([ -~]*[!-~])?", value)):
            raise ValueError(f"{name}: expected one line of ASCII in quotes, with no outer space")
    return headers


class Action(Table):
    url: Annotated[str, AfterValidator(_web_address)] | None = Field(None, repr=False)
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "POST"
    headers: Annotated[dict[str, SecretStr], BeforeValidator(_fit_to_send)] = Field(
        default_factory=dict
    )
    python: Annotated[str, AfterValidator(_entry_point)] | None = None
    settings: Annotated[dict[str, Any], BeforeValidator(_a_table)] = Field(
        default_factory=dict, repr=False
    )
    arguments: tuple[str, ...] = ()  # names of the flow's values
    returns: tuple[str, ...] = ()  # likewise
    changes: StrictBool = True  # so the caller has to confirm it
    seconds: Annotated[float, Field(gt=0, le=60, strict=True)] = 8.0

    @model_validator(mode="after")
    def _keys_suit_each_other(self) -> Self:
        if (self.url is None) == (self.python is None):
            raise ValueError("expected exactly one of url and python")
        for key, needed in {"method": "url", "headers": "url", "settings": "python"}.items():
            if key in self.model_fields_set and getattr(self, needed) is None:
                raise ValueError(f"{key}: expected only beside {needed}")
        for name in PLACEHOLDER.findall(self.url or ""):
            if name not in self.arguments:
                raise ValueError(f"url: expected {name!r} to be one of the arguments")
        return self


@dataclass(frozen=True, slots=True)
class Request:
    agent: str
    name: str
    action: Action
    arguments: Mapping[str, str]  # in canonical form; an optional one may be empty
    kinds: Mapping[str, Expected]  # of the arguments and of what is returned
    outcomes: frozenset[str]  # those the step has a way on from, besides OK
    call: str
    attempt: int
    now: datetime  # in the agent's time zone
    unconfirmed: frozenset[str] = frozenset()  # arguments that are only a guess

    @property
    def key(self) -> str:
        """The same for a repeat of this request, and for no other."""
        parts = [self.call, self.agent, self.name, sorted(self.arguments.items()), self.attempt]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Result:
    outcome: str = OK
    values: Mapping[str, str] = field(default_factory=dict)  # in canonical form
