"""Uploading a record to S3 or a compatible store."""

import hashlib
import logging
import re
from base64 import b64encode
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import boto3
import botocore.session
from botocore import exceptions
from botocore.config import Config

from bridge.records.calls.shipping.backlog import Receipt, Shipment
from bridge.records.calls.shipping.files import open_to_send
from bridge.records.calls.shipping.settings import S3
from bridge.records.delivery.parcel import STEP_SECONDS, DeliveryError, RefusedError

log = logging.getLogger(__name__)

_BLOCK_BYTES = 1 << 20
_METADATA_SERVICES = ("iam-role", "container-role")
_CHECK_KEYS = "check records.s3.access_key_id and secret_access_key"
_CHECK_REGION = "check records.s3.region"
_CURES = {
    "AccessDenied": "allow these keys s3:PutObject on the bucket and prefix",
    "AuthorizationHeaderMalformed": _CHECK_REGION,
    "ExpiredToken": "renew the credentials",
    "InvalidAccessKeyId": _CHECK_KEYS,
    "NoSuchBucket": "create the bucket or correct records.s3.bucket",
    "PermanentRedirect": _CHECK_REGION,
    "RequestTimeTooSkewed": "set this machine's clock",
    "SignatureDoesNotMatch": _CHECK_KEYS,
}


class Uploader:
    def __init__(self, settings: S3) -> None:
        self._settings = settings
        self._client: Any = None

    def __call__(self, shipment: Shipment) -> Receipt:
        try:
            self._client = self._client or connect(self._settings)
            return self._upload(shipment)
        except (exceptions.BotoCoreError, exceptions.ClientError) as error:
            self._client = None  # the next one reads credentials that were mended meanwhile
            raise DeliveryError(_explain(error)) from None

    def _upload(self, shipment: Shipment) -> Receipt:
        stem = PurePosixPath(self._settings.prefix, shipment.call)
        key = self._put(shipment.bundle, f"{stem}.json.gz", "application/gzip")
        recording_key = None
        if shipment.recording:
            try:
                recording_key = self._put(shipment.recording, f"{stem}.wav", "audio/wav")
            except RefusedError as error:
                log.error("call %s: uploaded without its recording: %s", shipment.call, error)
        return {"bucket": self._settings.bucket, "key": key, "recording_key": recording_key}

    def _put(self, path: Path, key: str, content_type: str) -> str:
        with open_to_send(path) as file:
            digest = hashlib.md5(usedforsecurity=False)
            for block in iter(partial(file.read, _BLOCK_BYTES), b""):
                digest.update(block)
            file.seek(0)
            self._client.put_object(
                Bucket=self._settings.bucket,
                Key=key,
                Body=file,
                ContentType=content_type,
                ContentMD5=b64encode(digest.digest()).decode(),  # the checksum that all stores know
            )
        return key


def connect(settings: S3) -> Any:
    session = botocore.session.Session()
    if not settings.instance_role:
        for provider in _METADATA_SERVICES:
            session.get_component("credential_provider").remove(provider)
    endpoint, key_id, key = (
        each and each.get_secret_value()
        for each in (settings.endpoint_url, settings.access_key_id, settings.secret_access_key)
    )
    config = Config(
        s3={"addressing_style": "path" if endpoint else "auto"},
        # The default is a trailing CRC in a chunked body, which several stores refuse or keep.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
        defaults_mode="standard",  # "auto" would ask the metadata service for the region
        connect_timeout=STEP_SECONDS,
        read_timeout=STEP_SECONDS,
        retries={"total_max_attempts": 1},  # the backlog does the retrying
    )
    return boto3.Session(botocore_session=session).client(
        "s3",
        endpoint_url=endpoint,
        region_name=settings.region,
        aws_access_key_id=key_id,
        aws_secret_access_key=key,
        config=config,
    )


def _explain(error: Exception) -> str:
    """Never in boto3's or the store's own words, which may quote a key or a URL."""
    kind = type(error).__name__
    match error:
        case exceptions.ClientError():
            code = str(error.response.get("Error", {}).get("Code"))
            if not re.fullmatch(r"[A-Za-z]{1,64}", code):
                code = f"status {error.response['ResponseMetadata']['HTTPStatusCode']}"
            cure = _CURES.get(code, "check [records.s3] and the store's own log")
            return f"the store refused the upload ({code}); {cure}"
        case exceptions.NoCredentialsError():
            cure = "set records.s3.access_key_id and secret_access_key, or instance_role = true"
            return f"there are no credentials; {cure}"
        case exceptions.SSLError():
            return "TLS with the store failed; for a private authority, set AWS_CA_BUNDLE"
        case exceptions.ConnectionError() | exceptions.HTTPClientError():
            cure = "check that it is up, and records.s3.endpoint_url"
            return f"the store gave no answer ({kind}); {cure}"
    return f"boto3 failed ({kind}); check [records.s3], the AWS_ variables and the files in ~/.aws"
