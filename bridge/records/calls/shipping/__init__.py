"""Sending call records elsewhere: to an S3 store, a webhook and an OTLP collector."""

from bridge.records.calls.shipping.backlog import forget, pending
from bridge.records.calls.shipping.shipper import Shipper

__all__ = ["Shipper", "forget", "pending"]
