"""Text from outside, made safe for a voice or a terminal."""


def printable(text: str) -> str:
    """One line, with no control or invisible characters."""
    kept = "".join(each for each in text if each.isprintable() or each.isspace())
    return " ".join(kept.split())
