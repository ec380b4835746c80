"""What a channel is given to send, and the ways in which that fails."""

from dataclasses import dataclass

from bridge.errors import TurnbridgeError
from bridge.records.record import DEFAULT, Record
from bridge.records.wording import plain

STEP_SECONDS = 60  # for a server's every reply
_LONGEST_DETAIL = 300


@dataclass(frozen=True, slots=True)
class Parcel:
    record: Record
    wav: bytes | None
    recipient: str = DEFAULT
    told: int | None = None  # the first revision that this recipient may have
    audio_left_out: bool = False

    @property
    def follows_up(self) -> bool:
        return self.told is not None and self.told < self.record.revision


class DeliveryError(TurnbridgeError):
    """Its message is fit for the log. The other side's words are not: they may quote a caller."""

    def __init__(self, cause: str, detail: str = "", *, in_doubt: bool = False) -> None:
        super().__init__(cause)
        self.in_full = ": ".join(filter(None, (cause, plain(detail)[:_LONGEST_DETAIL])))
        self.in_doubt = in_doubt  # it may have arrived all the same


class RefusedError(DeliveryError):
    """Trying this recipient again would not help."""


class TooLargeError(DeliveryError):
    """It may fit without its audio."""
