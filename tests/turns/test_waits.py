"""What overrules the model, given its probability."""

from datetime import date

import pytest

from bridge.turns.endpoint import Endpoint
from bridge.turns.question import Question
from bridge.turns.turn import Moment
from bridge.values.expected import Expected, Kind

DAY = Question("", Expected(Kind.DATE, today=date(2026, 3, 4)))
TIME, NAME, ZIP = (Question("", Expected(kind)) for kind in (Kind.TIME, Kind.NAME, Kind.ZIP))
MESSAGE = Question("", open_ended=True)


@pytest.mark.parametrize(
    ("question", "words", "probability", "wait", "unfinished"),
    [
        (DAY, "Tuesday.", 0.9, 0.25, False),
        (DAY, "Tuesday.", 0.48, 1.1, False),
        (DAY, "Tuesday at", 0.9, 4, True),
        (DAY, "Tuesday, um", 0.9, 4, True),
        (ZIP, "60614, um", 0.1, 0.25, False),
        (TIME, "At three.", 0.9, 0.25, False),
        (TIME, "At three.", 0.001, 1.1, False),
        (NAME, "Sam Jones.", 0.001, 1.1, False),
        (NAME, "J-O-N.", 0.9, 4, False),
        (NAME, "Jones, J-O-N-E-S.", 0.9, 0.25, False),
        (MESSAGE, "My tap is leaking.", 0.99, 1.8, False),
        (MESSAGE, "Yes.", 0.99, 1.8, False),
        (MESSAGE, "Please call me back.", 0.99, 1.8, False),
        (MESSAGE, "Ask when he is in. Thanks, bye.", 0.99, 0.25, False),
        (MESSAGE, "Can I talk to a person?", 0.99, 0.25, False),
    ],
)
def test_wait(desk, question, words, probability, wait, unfinished):
    verdict = Endpoint(desk).verdict(Moment(words), question, probability)
    assert (verdict.wait, verdict.unfinished) == (pytest.approx(wait), unfinished)
