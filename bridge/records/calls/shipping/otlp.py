"""Posting a record's spans to an OpenTelemetry collector, as OTLP/HTTP with JSON."""

import gzip
import json
import zlib
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bridge.records.calls.shipping.backlog import Shipment
from bridge.records.calls.shipping.files import open_to_send
from bridge.records.calls.shipping.settings import Otlp
from bridge.records.delivery.parcel import DeliveryError, RefusedError
from bridge.records.delivery.webhook import post_json

# These are about the spans themselves. Any other refusal can be mended, so it is tried again.
_FINAL = {
    HTTPStatus.BAD_REQUEST.value: "see its log for what it could not read",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE.value: "raise its limit on a request's size",
}


def export(shipment: Shipment, otlp: Otlp) -> None:
    if not (spans := _spans(shipment.bundle)):
        return
    url = urlsplit(otlp.url.get_secret_value())
    if url.path in ("", "/"):
        url = url._replace(path="/v1/traces")
    body = json.dumps(spans).encode()
    try:
        response = post_json(url.geturl(), body, otlp.revealed_headers(), "the collector")
    except DeliveryError as error:
        cure = "check that it is up, and that records.otlp.url has its HTTP port (usually 4318)"
        raise DeliveryError(f"{error}; {cure}") from None
    cause = f"the collector answered {response.status_code}"
    if response.status_code in _FINAL:
        raise RefusedError(f"{cause}; {_FINAL[response.status_code]}")
    if not response.is_success:
        raise DeliveryError(f"{cause}; check records.otlp.url and headers")


def _spans(bundle: Path) -> Any:
    with open_to_send(bundle) as file:
        packed = file.read()
    try:
        return json.loads(gzip.decompress(packed)).get("spans")
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, AttributeError):
        cure = "remove it with: turnbridge calls delete"
        raise RefusedError(f"{bundle} is damaged; {cure}") from None
