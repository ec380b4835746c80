"""Where a memo goes, and by which channel."""

from dataclasses import replace

from bridge.config import Config
from bridge.records.delivery import letter, sendmail, smtp, webhook
from bridge.records.delivery.attempts import attempt_apart
from bridge.records.delivery.parcel import Parcel, RefusedError, TooLargeError
from bridge.records.record import DEFAULT, Destination, Record
from bridge.records.wording import plain

MAIL, WEBHOOK = "mail", "webhook"
ATTEMPT_SECONDS = 300  # a server that trickles its replies never runs into a socket's limit


def channels(config: Config) -> list[str]:
    return [name for name, table in ((MAIL, config.mail), (WEBHOOK, config.webhook)) if table]


def destinations(record: Record, config: Config) -> list[Destination]:
    found = [Destination(WEBHOOK)] if config.webhook else []
    if config.mail:
        addresses = {each.lower(): each for each in map(plain, record.memo.emails) if each}
        if record.urgent or not addresses or config.mail.to.lower() in addresses:
            addresses[config.mail.to.lower()] = DEFAULT
        found += [Destination(MAIL, each) for each in addresses.values()]
    return found


async def send(parcel: Parcel, channel: str, config: Config) -> None:
    """One attempt. It raises only DeliveryError."""
    await attempt_apart(lambda: _send_what_fits(parcel, channel, config), channel, ATTEMPT_SECONDS)


def _send_what_fits(parcel: Parcel, channel: str, config: Config) -> None:
    try:
        if channel == WEBHOOK and config.webhook:
            webhook.send(parcel, config.webhook)
        elif channel == MAIL and (mail := config.mail):
            message = letter.compose(parcel, mail)
            if mail.sendmail:
                sendmail.send(message, mail.sendmail, mail.sender)
            else:
                smtp.send(message, mail)
    except TooLargeError as error:
        if not parcel.wav:
            raise RefusedError(str(error)) from None  # SMTP says the same of a full mailbox
        _send_what_fits(replace(parcel, wav=None, audio_left_out=True), channel, config)
