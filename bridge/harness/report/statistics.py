"""The sign test and Cohen's κ."""

from collections import Counter
from collections.abc import Sequence
from math import comb

SIGNIFICANT = 0.05


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p: how often a fair coin splits at least this unevenly."""
    tosses = wins + losses
    tail = sum(comb(tosses, heads) for heads in range(min(wins, losses) + 1))
    return min(1.0, 2 * tail / (1 << tosses))


def cohens_kappa(labels: Sequence[tuple[str, str]]) -> float | None:
    """None where chance alone gives full agreement, as when both only ever say one thing."""
    firsts, seconds = Counter(one for one, _ in labels), Counter(other for _, other in labels)
    total = len(labels)
    agreed = sum(one == other for one, other in labels)
    by_chance = sum(firsts[label] * seconds[label] for label in firsts)
    if by_chance == total * total:
        return None
    return (agreed * total - by_chance) / (total * total - by_chance)
