"""Opening a record's files for sending."""

from pathlib import Path
from typing import BinaryIO

from bridge.records.delivery.parcel import DeliveryError, RefusedError


def open_to_send(path: Path) -> BinaryIO:
    """It raises RefusedError if the file is gone."""
    try:
        return path.open("rb")
    except FileNotFoundError:
        cure = "remove records only with: turnbridge calls delete"
        raise RefusedError(f"{path} is missing; {cure}") from None
    except OSError as error:
        cure = "let Turnbridge's user read it"
        raise DeliveryError(f"cannot read {path}: {error.strerror}; {cure}") from None
