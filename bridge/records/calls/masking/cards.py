"""What is shaped like a card number."""

from collections.abc import Sequence
from typing import NamedTuple

SHORTEST, LONGEST = 13, 19
GROUP = 4
PHONE_LENGTHS = (10, 11)
_USUAL_LENGTHS = (16,)  # one number in ten passes the check, so a phone number needs more
_COMMON_LENGTHS = (15, 16)


class Part(NamedTuple):
    """A number that more may follow, after other words, a pause or a reply."""

    digits: str
    is_bare: bool  # little else was said with it
    asked: str  # the value that it answered

    @property
    def looks_dictated(self) -> bool:
        length = len(self.digits)
        return length not in PHONE_LENGTHS and (self.is_bare or not length % GROUP)


def is_a_card(digits: str) -> bool:
    """A longer run may be a card with its date, unless it is a phone number said twice."""
    half = digits[: len(digits) // 2]
    return len(digits) >= SHORTEST and not (len(half) in PHONE_LENGTHS and digits == half * 2)


def parts_of_a_card(parts: Sequence[Part]) -> int:
    """How many of the last ones make a card number. One that was misheard fails its check."""
    count, digits = 0, ""
    for size, part in enumerate(reversed(parts), 1):
        if len(digits) >= LONGEST:
            break
        digits, window = part.digits + digits, parts[-size:]
        is_dictated = all(each.looks_dictated and each.asked == part.asked for each in window)
        has_a_phone = any(len(each.digits) in PHONE_LENGTHS for each in window)
        is_valid = len(digits) in (_USUAL_LENGTHS if has_a_phone else range(LONGEST + 1))
        is_valid = is_valid and _passes_its_check(digits)
        if is_a_card(digits) and (is_dictated or is_valid):
            count = size
    return count


def is_surely_a_card(digits: str) -> bool:
    """Its date may follow."""
    return any(len(digits) >= n and _passes_its_check(digits[:n]) for n in _COMMON_LENGTHS)


def _passes_its_check(digits: str) -> bool:
    """Luhn's."""
    weighted = (int(digit) * (1 + at % 2) for at, digit in enumerate(reversed(digits)))
    return sum(each // 10 + each % 10 for each in weighted) % 10 == 0
