"""Keeping secret values and card numbers off the disk."""
