"""The [timing] and [switches] tables of an agent.toml."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from bridge.tomlfile import Table

Seconds = Annotated[float, Field(gt=0, le=14400, strict=True)]


class Timing(Table):
    min_wait: Seconds = 0.25
    max_wait: Seconds = 4.0
    dictation_gap: Seconds = 3.0
    after_fragment: Seconds = 4.0
    filler_after: Seconds = 1.0
    check_in_after: Seconds = 8.0
    hold_on: Seconds = 60.0
    max_call: Seconds = 3600.0

    @model_validator(mode="after")
    def _waits_in_order(self) -> Self:
        if self.min_wait > self.max_wait:
            raise ValueError(f"expected min_wait to be at most max_wait ({self.max_wait})")
        return self


class Switches(Table):
    dictation: StrictBool = True
    drafts: StrictBool = True
    watchdog: StrictBool = True
    fillers: StrictBool = True
    music: StrictBool = True
    quotes: StrictBool = True
    note: StrictBool = True
    clean_prompt: StrictBool = True
    one_goodbye: StrictBool = True
    murmur: Literal["off", "shadow", "on"] = "shadow"
