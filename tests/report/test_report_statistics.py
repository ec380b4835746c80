import random

import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from bridge.harness.report.statistics import cohens_kappa, sign_test


@pytest.mark.parametrize(
    ("wins", "losses"), [(1, 0), (5, 0), (0, 6), (9, 1), (7, 7), (12, 24), (620, 560)]
)
def test_the_sign_test_agrees_with_scipy(wins, losses):
    assert sign_test(wins, losses) == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_nothing_decided_is_no_evidence():
    assert sign_test(0, 0) == 1


@pytest.mark.parametrize("copying", [0, 0.3, 0.8, 1])
def test_kappa_agrees_with_scikit_learn(copying):
    dice = random.Random(1)
    one = dice.choices(["A", "B", "tie"], [5, 2, 1], k=50)
    other = [label if dice.random() < copying else dice.choice("AB") for label in one]
    labels = list(zip(one, other, strict=True))
    assert cohens_kappa(labels) == pytest.approx(cohen_kappa_score(one, other))


def test_kappa_at_its_edges():
    assert cohens_kappa([("A", "B"), ("B", "A")]) == -1
    assert cohens_kappa([("A", "B")] * 3) == 0
    assert cohens_kappa([("A", "A")] * 3) is None
    assert cohens_kappa([]) is None
