"""An `[actions.NAME]` table of a flow, and what running one gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, StrictBool

from bridge.tomlfile import Table

OK = "ok"


class Action(Table):
    url: str | None = None
    python: str | None = None
    arguments: tuple[str, ...] = ()  # names of the flow's values
    returns: tuple[str, ...] = ()  # likewise
    changes: StrictBool = True  # so the caller has to confirm it
    seconds: Annotated[float, Field(gt=0, le=60, strict=True)] = 8.0


@dataclass(frozen=True, slots=True)
class Result:
    outcome: str = OK
    values: Mapping[str, str] = field(default_factory=dict)  # in canonical form
