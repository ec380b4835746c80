"""Posting JSON to another program: a memo, or any other event."""

import hmac
import json
import ssl
from base64 import b64encode
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import httpx2

from bridge.records.delivery.parcel import STEP_SECONDS, DeliveryError, Parcel, TooLargeError
from bridge.records.settings import Webhook


def send(parcel: Parcel, webhook: Webhook) -> None:
    record = parcel.record
    extras = {
        "follow_up": parcel.follows_up,
        "audio_left_out": parcel.audio_left_out,
        "audio_wav": b64encode(parcel.wav).decode() if parcel.wav else None,
    }
    event = {"id": f"{record.uid}.{record.revision}"} | record.as_json() | extras
    announce(event, webhook, "webhook", {})


def announce(
    event: dict[str, Any], webhook: Webhook, table: str, own_headers: Mapping[str, str]
) -> None:
    """The event has an `id`. `table` is where the admin configured this webhook."""
    body = json.dumps(event).encode()
    headers = {**own_headers, "Idempotency-Key": event["id"]}
    if webhook.secret:
        digest = hmac.new(webhook.secret.get_secret_value().encode(), body, "sha256").hexdigest()
        headers["Turnbridge-Signature"] = f"sha256={digest}"
    response = post_json(webhook.url.get_secret_value(), body, headers, "the webhook")
    if not response.is_success:
        status = response.status_code
        kind = TooLargeError if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else DeliveryError
        cure = f"; redirects are not followed, so correct {table}.url" * response.is_redirect
        # A gateway or a handler can fail after the work was done.
        raise kind(f"the webhook answered {status}{cure}", in_doubt=response.is_server_error)


def post_json(url: str, body: bytes, headers: Mapping[str, str], whom: str) -> httpx2.Response:
    """The reply's body is never read, so it may be of any size."""
    try:
        with httpx2.stream(
            "POST",
            url,
            content=body,
            headers={**headers, "Content-Type": "application/json"},
            timeout=STEP_SECONDS,
            follow_redirects=False,
            trust_env=False,
            verify=ssl.create_default_context(),
        ) as response:
            return response
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise DeliveryError(f"cannot connect to {whom}: {error}") from None
    except httpx2.HTTPError as error:
        cause = f"{whom} gave no answer ({type(error).__name__})"
        raise DeliveryError(cause, in_doubt=True) from None
