"""Whether dictated characters make a whole phone number, post code or code."""

import re
from functools import cache

import phonenumbers

from bridge.values.expected import INVALID, Progress, Reading

ZIP_LENGTH = 5
_LONGEST_CODE = 40
_INWARD_LENGTH = 3
# British post codes, with A for a letter and 9 for a digit.
_POSTCODE_SHAPES = [f"{outward}9AA" for outward in ("A9", "AA9", "A99", "A9A", "AA99", "AA9A")]


def code(characters: str, length: int | None) -> Reading:
    if "+" in characters:
        return INVALID
    if length:
        return _by_length(characters, {length})
    return Reading(Progress.POSSIBLE, characters) if len(characters) <= _LONGEST_CODE else INVALID


def zip_code(digits: str) -> Reading:
    """ZIP+4 gives its first five digits."""
    return code(digits[:ZIP_LENGTH] if len(digits) == ZIP_LENGTH + 4 else digits, ZIP_LENGTH)


def phone(digits: str, region: str) -> Reading:
    if "+" in digits[1:]:
        return INVALID
    if digits.startswith("+"):
        return _international(digits)
    trunk, national, local = _plan(region)
    lengths = national | local
    if trunk and digits.startswith(trunk):
        prefixed = {length + len(trunk) for length in national}
        lengths = prefixed if trunk == "0" else prefixed | lengths  # a 0 can be nothing else
    return _by_length(digits, lengths)


def phone_groups(number: str, region: str) -> list[str]:
    """As people in the region write it, or one group if its plan has no such number."""
    formatter = phonenumbers.AsYouTypeFormatter(region.upper())
    written = [formatter.input_digit(character) for character in number]
    return re.findall(r"[+\d]+", "".join(written[-1:]))


def postcode(characters: str) -> Reading:
    fits = [
        (len(shape) - len(characters), fitted)
        for shape in _POSTCODE_SHAPES
        if (fitted := _fitted(characters, shape))
    ]
    if not fits:
        return INVALID
    lacking, fitted = min(fits, key=lambda fit: (fit[0] > 0, fit[1] != characters))
    if lacking:
        return Reading(Progress.PARTIAL, fitted)
    value = f"{fitted[:-_INWARD_LENGTH]} {fitted[-_INWARD_LENGTH:]}"
    # "W1A0" is on its way to "W1A 0AA": a final zero is no letter, and no code ends in O.
    return (
        Reading(Progress.PARTIAL, characters)
        if "O" in value[-2:]
        else Reading(Progress.COMPLETE, value)
    )


def _fitted(characters: str, shape: str) -> str:
    """O and zero sound the same, so the position decides."""
    fitted = "".join(
        ("O" if slot == "A" else "0") if character in "O0" else character
        for character, slot in zip(characters, shape, strict=False)
    )
    found = re.sub("[0-9]", "9", re.sub("[A-Z]", "A", fitted))
    return fitted if len(characters) <= len(shape) and shape.startswith(found) else ""


def _international(number: str) -> Reading:
    for end in range(2, min(len(number), 4) + 1):
        region = phonenumbers.region_code_for_country_code(int(number[1:end]))
        if region != phonenumbers.UNKNOWN_REGION and number[1] != "0":
            trunk, national, _ = _plan(region)
            rest = number[end:].removeprefix("0") if trunk == "0" else number[end:]
            return _by_length(number[:end] + rest, {end + length for length in national})
    return Reading(Progress.PARTIAL, number) if len(number) < 4 else INVALID


@cache
def _plan(region: str) -> tuple[str, set[int], set[int]]:
    """The trunk prefix, and the national and local lengths of fixed and mobile numbers."""
    plan = phonenumbers.PhoneMetadata.metadata_for_region(region.upper())
    if plan is None:
        return "", set(range(4, 16)), set()
    lines = [line for line in (plan.fixed_line, plan.mobile) if line]
    return (
        plan.national_prefix or "",
        {length for line in lines for length in line.possible_length if length > 0},
        {length for line in lines for length in line.possible_length_local_only},
    )


def _by_length(value: str, lengths: set[int]) -> Reading:
    if len(value) > max(lengths):
        return INVALID
    if len(value) == max(lengths):
        return Reading(Progress.COMPLETE, value)
    return Reading(Progress.POSSIBLE if len(value) in lengths else Progress.PARTIAL, value)
