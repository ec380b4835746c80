"""The report of a comparison: its counts, its blind judges and its listening test, in one file."""

from bridge.harness.report.publishing import check_judges, publish

__all__ = ["check_judges", "publish"]
