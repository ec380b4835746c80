"""Flows: the steps that an admin lays down, and where a call stands in them. No I/O in a call."""
