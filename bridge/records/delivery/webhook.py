"""Posting a memo to another program as JSON."""

import hmac
import json
import ssl
from base64 import b64encode
from http import HTTPStatus

import httpx2

from bridge.records.delivery.parcel import STEP_SECONDS, DeliveryError, Parcel, TooLargeError
from bridge.records.settings import Webhook


def send(parcel: Parcel, webhook: Webhook) -> None:
    record = parcel.record
    event_id = f"{record.uid}.{record.revision}"
    extras = {
        "follow_up": parcel.follows_up,
        "audio_left_out": parcel.audio_left_out,
        "audio_wav": b64encode(parcel.wav).decode() if parcel.wav else None,
    }
    body = json.dumps({"id": event_id} | record.as_json() | extras).encode()
    headers = {"Content-Type": "application/json", "Idempotency-Key": event_id}
    if webhook.secret:
        digest = hmac.new(webhook.secret.get_secret_value().encode(), body, "sha256").hexdigest()
        headers["Turnbridge-Signature"] = f"sha256={digest}"
    response = _post(webhook.url.get_secret_value(), body, headers)
    if not response.is_success:
        status = response.status_code
        kind = TooLargeError if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE else DeliveryError
        cure = "; redirects are not followed, so correct webhook.url" * response.is_redirect
        # A gateway or a handler can fail after the work was done.
        raise kind(f"the webhook answered {status}{cure}", in_doubt=response.is_server_error)


def _post(url: str, body: bytes, headers: dict[str, str]) -> httpx2.Response:
    """The reply's body is never read, so it may be of any size."""
    try:
        with httpx2.stream(
            "POST",
            url,
            content=body,
            headers=headers,
            timeout=STEP_SECONDS,
            follow_redirects=False,
            trust_env=False,
            verify=ssl.create_default_context(),
        ) as response:
            return response
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        raise DeliveryError(f"cannot connect to the webhook: {error}") from None
    except httpx2.HTTPError as error:
        cause = f"the webhook gave no answer ({type(error).__name__})"
        raise DeliveryError(cause, in_doubt=True) from None
