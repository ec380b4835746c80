"""Telling a webhook of a record."""

from bridge.records.calls.shipping.backlog import Shipment
from bridge.records.calls.shipping.settings import RecordWebhook
from bridge.records.delivery import webhook
from bridge.records.delivery.parcel import DeliveryError


def announce(shipment: Shipment, settings: RecordWebhook) -> None:
    event = {
        "id": f"record.{shipment.call}",
        "kind": "call_record",
        "call": shipment.call,
        "summary": shipment.summary,
        "s3": shipment.uploaded,
    }
    try:
        webhook.announce(event, settings, "records.webhook", settings.revealed_headers())
    except DeliveryError as error:
        raise DeliveryError(f"{error}; check the receiver and [records.webhook]") from None
