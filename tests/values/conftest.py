from datetime import date

import pytest

from bridge.values.reading import read

WEDNESDAY = date(2026, 3, 4)


@pytest.fixture(scope="session")
def hear(english):
    """A reading as one string, such as "COMPLETE 15213"."""

    def hear(expected, words, today=WEDNESDAY):
        reading = read(expected, words, english, today)
        return f"{reading.progress.name} {reading.value}".strip()

    return hear
