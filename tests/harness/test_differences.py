import random

from bridge.harness.differences import differences
from bridge.harness.heard import HeardCall, Pair
from bridge.harness.measures import Count


def call(gap=1.0, splits=0, silences=0):
    counts = dict.fromkeys(Count, 0) | {Count.SPLITS: splits, Count.SILENCES: silences}
    return HeardCall((), counts, (gap,) if gap else (), (), b"")


def compared(calls):
    found = differences([Pair("scenario", 1, a, b) for a, b in calls])
    return {each.name: (each.a, each.b, each.verdict) for each in found}


def test_a_steady_difference_is_found_on_either_side():
    found = compared([(call(1 + at / 100, splits=1), call(2)) for at in range(13)])
    assert found["turn splits"] == (1, 0, "B is better")
    assert found["median gap"] == (1060, 2000, "A is better")
    assert found["restarts"] == (0, 0, "same")


def test_two_samples_of_one_agent_do_not_differ():
    chance = random.Random(1)

    def any_call():
        return call(chance.lognormvariate(0, 0.5), chance.randrange(2), chance.randrange(3))

    found = compared([(any_call(), any_call()) for _ in range(30)])
    assert {verdict for *_, verdict in found.values()} == {"same", "within the noise"}


def test_what_would_pass_as_one_test_does_not_among_eleven():
    found = compared([(call(splits=1), call())] * 6)  # by chance one time in 32
    assert found["turn splits"] == (1, 0, "within the noise")


def test_a_steady_but_trivial_difference_is_within_the_noise():
    assert compared([(call(1.0), call(1.02))] * 20)["95th-percentile gap"][2] == "within the noise"


def test_an_agent_that_never_answers_has_no_gap():
    assert compared([(call(), call(None))] * 3)["median gap"] == (1000, None, "within the noise")
