"""Sending call records elsewhere: to an S3 store, a webhook and an OTLP collector."""

from typing import TYPE_CHECKING

from bridge.records.calls.shipping.backlog import forget, pending

if TYPE_CHECKING:
    from bridge.records.calls.shipping.shipper import Shipper
else:

    def __getattr__(name: str) -> type:
        """Every command reads `settings`, and should not wait for what Shipper imports."""
        if name != "Shipper":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from bridge.records.calls.shipping.shipper import Shipper

        return Shipper


__all__ = ["Shipper", "forget", "pending"]
