"""Fetching models by name, converting them, and checking them on disk."""
