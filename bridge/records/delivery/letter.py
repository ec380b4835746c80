"""The mail that a person gets."""

import hashlib
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import format_datetime

from bridge.records.delivery.parcel import Parcel, RefusedError
from bridge.records.memo import MemoState
from bridge.records.record import DeliveryState
from bridge.records.settings import MAILBOX, Mail
from bridge.records.wording import details, headline


def compose(parcel: Parcel, mail: Mail) -> EmailMessage:
    record, recipient = parcel.record, parcel.recipient or mail.to
    if not MAILBOX.fullmatch(recipient):
        raise RefusedError("that is not a mail address")
    withdrawn = record.memo.state is MemoState.WITHDRAWN
    subject = ("Updated: " if parcel.follows_up and not withdrawn else "") + headline(record)

    def message_id(revision: int | None) -> str:
        """The same on every attempt, so that a mail program can drop a duplicate."""
        digest = hashlib.sha256(f"{record.uid} {revision} {recipient}".encode()).hexdigest()
        return f"<{digest[:32]}@{mail.sender.partition('@')[2]}>"

    letter = EmailMessage()
    letter["From"] = f"Turnbridge <{mail.sender}>"
    letter["To"] = recipient
    letter["Subject"] = subject.replace("=?", "= ?")  # an encoded word could hide a line break
    letter["Date"] = format_datetime(record.at.astimezone())
    letter["Message-ID"] = message_id(record.revision)
    letter["Auto-Submitted"] = "auto-generated"
    if parcel.follows_up:
        letter["In-Reply-To"] = letter["References"] = message_id(parcel.told)
    if record.urgent:
        letter["Importance"], letter["X-Priority"] = "high", "1"
    letter.set_content("\n\n".join([*_notes(parcel), details(record)]), cte="quoted-printable")
    if parcel.wav:
        name = f"message-{record.at.astimezone():%Y%m%d-%H%M%S}.wav"
        letter.add_attachment(parcel.wav, "audio", "wav", filename=name)
    return letter


def _notes(parcel: Parcel) -> Iterator[str]:
    if parcel.follows_up:
        yield "This replaces the earlier mail about this call."
    if not parcel.recipient:
        for delivery in parcel.record.deliveries:
            if delivery.state is DeliveryState.REFUSED:
                yield f"Please pass this on. It could not be delivered to {delivery.recipient}."
    if parcel.audio_left_out:
        command = f"turnbridge messages show {parcel.record.id} --audio FILE"
        yield f"The recording was too large to send. Your admin can get it with: {command}"
