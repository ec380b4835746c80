"""An event with all that came of it, and how that is written as JSON."""

from base64 import b64decode, b64encode
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, get_args

import numpy as np
from pydantic import ConfigDict, TypeAdapter
from pydantic_core import to_jsonable_python

from bridge.commands import Command, Remark
from bridge.events import Event, Recognised

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Rendered:
    job: int
    at: float


@dataclass(frozen=True, slots=True)
class SoundEnded:
    """The latest one, by its loudness. A later remark may correct this."""

    at: float


Observation = Remark | Rendered | SoundEnded


@dataclass(frozen=True, slots=True)
class Step:
    at: float  # seconds since the call began
    event: Event
    commands: tuple[Command, ...] = ()
    remarks: tuple[Observation, ...] = ()
    masked: bool = False
    due: float | None = None  # when the core next wanted to be woken


_TYPES = {each.__name__: each for each in get_args(Event | Command | Observation)}


@cache
def _adapter(name: str) -> TypeAdapter[Any]:
    """Of a tuple, since a dataclass by itself takes no configuration."""
    kind, config = _TYPES[name], ConfigDict(arbitrary_types_allowed=True)
    return TypeAdapter(tuple[kind], config=config)  # type: ignore[valid-type]


def encode(item: Event | Command | Observation) -> Json:
    encoder = None
    if isinstance(item, Recognised) and (cues := item.transcript.cues):
        encoder, bare = cues.encoder, replace(cues, encoder=None)
        item = replace(item, transcript=replace(item.transcript, cues=bare))
    [fields] = _adapter(type(item).__name__).dump_python(
        (item,), exclude_unset=True, warnings=False
    )
    written: Json = {"type": type(item).__name__, **to_jsonable_python(fields, fallback=float)}
    if encoder is not None:
        written["encoder"] = b64encode(encoder.astype("<f2").tobytes()).decode()
    return written


def decode(written: Json) -> Any:
    [item] = _adapter(written["type"]).validate_python((written,))
    if "encoder" in written:
        encoder = np.frombuffer(b64decode(written["encoder"]), "<f2")
        cues = replace(item.transcript.cues, encoder=encoder)
        item = replace(item, transcript=replace(item.transcript, cues=cues))
    return item


def encode_step(step: Step) -> Json:
    lists = {"commands": step.commands, "remarks": step.remarks}
    rest = {name: [encode(each) for each in items] for name, items in lists.items() if items}
    due = {} if step.due is None else {"due": step.due}
    return {"at": step.at, "event": encode(step.event), **rest, **due}


def decode_step(written: Json) -> Step:
    commands, remarks = (tuple(map(decode, written.get(k, ()))) for k in ("commands", "remarks"))
    event = decode(written["event"])
    return Step(written["at"], event, commands, remarks, "masked" in written, written.get("due"))
