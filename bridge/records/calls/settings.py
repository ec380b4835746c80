"""The configuration's `[records]` table."""

from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from bridge.records.calls.shipping.settings import ShippingSettings


class RecordSettings(ShippingSettings):
    enabled: StrictBool = True
    audio: StrictBool = False
    keep_days: Annotated[int, Field(ge=1, le=36500, strict=True)] = 30
    max_megabytes: Annotated[int, Field(ge=1, le=10**8, strict=True)] = 5000

    @model_validator(mode="after")
    def _audio_has_a_record(self) -> Self:
        if self.audio and not self.enabled:
            raise ValueError("audio: expected enabled = true, as a recording is part of a record")
        return self
