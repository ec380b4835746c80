"""Someone whom a caller can ask for."""

from dataclasses import dataclass

from bridge.routes import Target


@dataclass(frozen=True)
class Party:
    """A person or a team."""

    name: str  # as it is said to the caller
    targets: tuple[Target, ...] = ()  # rung in this order; with none, it only takes messages
    emails: tuple[str, ...] = ()
    schedule: str | None = ""  # the name of its hours: "" is the office's, and None is any hour
    is_operator: bool = False


@dataclass(frozen=True)
class Found:
    parties: tuple[Party, ...]  # none if the caller named someone who is not listed
    sure: bool = True  # False if the caller should be asked whether that is who they mean
