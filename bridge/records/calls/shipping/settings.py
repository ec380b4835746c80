"""The configuration's `[records.s3]`, `[records.webhook]` and `[records.otlp]` tables."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SecretStr, StrictBool, model_validator

from bridge.records.settings import Password, WebAddress, Webhook
from bridge.tomlfile import Table, matching

_OUR_HEADERS = {
    "content-length",
    "content-type",
    "idempotency-key",
    "transfer-encoding",
    "turnbridge-signature",
}


def _sendable(headers: Any) -> Any:
    """A header often holds a token, so the mistake does not repeat it."""
    if not isinstance(headers, dict):
        raise ValueError('expected a table such as { Authorization = "Bearer ..." }')
    for name, value in headers.items():
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise ValueError("expected names of letters, digits and hyphens")
        if name.lower() in _OUR_HEADERS:
            raise ValueError(f"expected no {name}, which Turnbridge sets")
        if not (isinstance(value, str) and re.fullmatch(r"[!-~]([ -~]*[!-~])?", value)):
            raise ValueError(f"{name}: expected ASCII in quotes, with no space at either end")
    return headers


class _WithHeaders(Table):
    headers: Annotated[dict[str, SecretStr], BeforeValidator(_sendable)] = Field(
        default_factory=dict
    )

    def revealed_headers(self) -> dict[str, str]:
        return {name: value.get_secret_value() for name, value in self.headers.items()}


class RecordWebhook(Webhook, _WithHeaders):
    pass


class Otlp(_WithHeaders):
    url: WebAddress


class S3(Table):
    bucket: Annotated[str, matching(r"[\w.-]{1,255}", 'a bucket\'s name, such as "calls"')]
    prefix: Annotated[
        str, matching(r"(?!.{513})([\w=-][\w.=-]*(/|$))*", 'a folder such as "calls/office"')
    ] = ""
    endpoint_url: WebAddress | None = None
    region: Annotated[str, matching(r"[A-Za-z0-9-]{1,63}", 'one such as "eu-west-1"')] | None = None
    access_key_id: Password | None = None
    secret_access_key: Password | None = None
    instance_role: StrictBool = False

    @model_validator(mode="after")
    def _names_one_identity(self) -> Self:
        if bool(self.access_key_id) != bool(self.secret_access_key):
            raise ValueError("expected both access_key_id and secret_access_key, or neither")
        if self.access_key_id and self.instance_role:
            raise ValueError("instance_role: expected either this or keys, not both")
        return self


class ShippingSettings(Table):
    s3: S3 | None = None
    webhook: RecordWebhook | None = None
    otlp: Otlp | None = None
