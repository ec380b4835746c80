"""Handing a mail to this machine's own mail system."""

import os
import subprocess
from email.message import EmailMessage
from pathlib import Path

from bridge.records.delivery.parcel import STEP_SECONDS, DeliveryError, RefusedError


def send(letter: EmailMessage, program: Path, sender: str) -> None:
    try:
        result = subprocess.run(
            [program, "-i", "-f", sender, "--", letter["To"]],
            input=letter.as_bytes(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            timeout=STEP_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise DeliveryError(f"{program} took over {STEP_SECONDS} s", in_doubt=True) from None
    except OSError as error:
        raise DeliveryError(f"cannot run {program}: {error.strerror}") from None
    if status := result.returncode:
        kind = RefusedError if status in (os.EX_NOUSER, os.EX_NOHOST) else DeliveryError
        detail = result.stderr.decode(errors="replace")
        raise kind(f"{program} ended with status {status}", detail, in_doubt=status < 0)
