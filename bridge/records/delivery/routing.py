"""Where a memo goes, and by which channel."""

import asyncio
import threading
from concurrent.futures import Future
from dataclasses import replace

from bridge.config import Config
from bridge.records.delivery import letter, sendmail, smtp, webhook
from bridge.records.delivery.parcel import DeliveryError, Parcel, RefusedError, TooLargeError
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
    outcome: Future[None] = Future()
    outcome.set_running_or_notify_cancel()

    def attempt() -> None:
        try:
            _send_what_fits(parcel, channel, config)
            outcome.set_result(None)
        except DeliveryError as error:
            outcome.set_exception(error)
        except Exception as error:  # noqa: BLE001 - one memo must not end the others' delivery
            cause = f"unexpected {type(error).__name__}"
            outcome.set_exception(DeliveryError(cause, in_doubt=True))

    # Not a pool's thread: a server that hangs would use up the pool, and delay the exit.
    threading.Thread(target=attempt, name=channel, daemon=True).start()
    try:
        await asyncio.wait_for(asyncio.wrap_future(outcome), ATTEMPT_SECONDS)
    except TimeoutError:
        raise DeliveryError(f"not done after {ATTEMPT_SECONDS} s", in_doubt=True) from None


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
