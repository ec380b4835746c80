"""Keys, as they stand among a turn's words."""

import re

_KEY = re.compile(r"\[([0-9*#A-D])\]")


def without_keys(words: str) -> str:
    return " ".join(_KEY.sub(" ", words).split())


def keys_alone(words: str) -> str:
    """Empty if anything was said."""
    return "" if without_keys(words) else "".join(_KEY.findall(words))
