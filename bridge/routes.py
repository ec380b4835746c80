"""Where an agent sits in the PBX's numbering, and the only places that it may send a caller."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    StrictBool,
    field_validator,
    model_validator,
)

from bridge.language import plain
from bridge.tomlfile import Table, matching, unquoted

OPERATOR = "operator"  # the target that zero and "a person" reach
MAX_TARGETS = 200
LONGEST_NAME = 60
RING_S, LONGEST_RING_S = 20, 120

# These end up in dialplans and PBX commands, so they hold nothing that either would interpret.
_DIALLED = r"[A-Za-z0-9*#+][A-Za-z0-9*#+_.-]{0,63}"
_CONTEXT = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,78}"
Extension = Annotated[str, unquoted, matching(_DIALLED, 'an extension such as "205"')]
Context = Annotated[str, matching(_CONTEXT, 'a context such as "from-internal"')]
Mailbox = Annotated[
    str, unquoted, matching(f"{_DIALLED}(@{_CONTEXT})?", 'a mailbox such as "205" or "205@sales"')
]


def _sayable(name: str) -> str:
    if not plain(name) or len(name) > LONGEST_NAME:
        raise ValueError(
            f"expected a name of up to {LONGEST_NAME} characters that can be said, got {name!r}"
        )
    return name.replace("_", " ").strip()


class Target(Table):
    extension: Extension
    names: tuple[Annotated[str, AfterValidator(_sayable)], ...] = ()  # its key comes first
    warm: StrictBool = False
    ring: Annotated[int, Field(ge=1, le=LONGEST_RING_S, strict=True)] = RING_S  # if it is warm

    @model_validator(mode="after")
    def _only_a_warm_one_is_timed(self) -> Self:
        if "ring" in self.model_fields_set and not self.warm:
            raise ValueError(
                "expected warm = true beside ring: otherwise the extension sets the time"
            )
        return self

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_operator(self) -> bool:
        return OPERATOR in map(plain, self.names)


class Route(Table):
    extension: Extension | None = None
    context: Context | None = None
    fallback: Extension | None = None
    mailbox: Mailbox | None = None
    fax: Extension | None = None
    targets: dict[str, Target] = Field(default_factory=dict, max_length=MAX_TARGETS)

    @property
    def voicemail(self) -> str | None:
        return self.mailbox or self.fallback

    @property
    def destinations(self) -> set[str]:
        targets = (target.extension for target in self.targets.values())
        return set(filter(None, (self.fallback, self.fax, *targets)))

    @field_validator("targets", mode="before")
    @classmethod
    def _go_by_their_keys(cls, targets: Any) -> Any:
        if not isinstance(targets, dict):
            return targets
        return {key: _named(key, target) for key, target in targets.items()}

    @model_validator(mode="after")
    def _leads_somewhere(self) -> Self:
        if self.targets and not self.fallback:
            raise ValueError("expected a fallback, for when a target no longer exists")
        if self.extension in self.destinations:
            raise ValueError(f"{self.extension} is the agent itself: callers cannot be sent there")
        owners: dict[str, str] = {}
        for key, target in self.targets.items():
            for name in target.names:
                if owners.setdefault(plain(name), key) != key:
                    raise ValueError(f"{name!r} names both {owners[plain(name)]} and {key}")
        return self


def _named(key: str, target: Any) -> Any:
    """`billing = "205"` is short for a table with only an extension."""
    table = target if isinstance(target, dict) else {"extension": target}
    names = table.get("names", [])
    names = names.split(",") if isinstance(names, str) else names
    return table | {"names": [key, *names] if isinstance(names, list) else names}
