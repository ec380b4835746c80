"""Street addresses. Their shape is checked, but not whether they exist."""

import re

from bridge.language import Language, rewrite, split_words
from bridge.values import dictation, lengths, numerals, tokens
from bridge.values.expected import NOTHING, Progress, Reading
from bridge.values.pack import Addresses

_MOST_WORDS_IN_A_PART = 3
_SPLIT_NUMBER = re.compile(r"(?:(?<=\b[0-9])|(?<=\b[0-9]{2}))[ -](?=[0-9]{1,2}\b)")
_PAUSES = re.compile(r"\s*[,.!?;:][\s,.!?;:]*")
_NUMBER = re.compile(r"\b([0-9]+)([^\W\d_]*)\b")


def read(text: str, language: Language, so_far: str, confirming: bool) -> Reading:
    pack = language.values.addresses
    figures = tokens.in_figures(rewrite(text, pack.rewrites), language)
    address, changed = so_far, False
    for at, attempt in enumerate(tokens.attempts(figures)):
        said = " ".join(pack.padding.sub(" ", attempt).split())
        said = _PAUSES.sub(", ", _SPLIT_NUMBER.sub("", said)).strip(", ")
        if so_far and not _is_part_of_one(said, language):
            continue
        goes_on = so_far and not confirming and at == 0
        address = _continued(address, said, pack) if goes_on else _amended(address, said, pack)
        changed = True
    if not address or not changed:
        return NOTHING
    house = pack.house.search(address)
    if tokens.ends_correcting(figures, language):
        return Reading(Progress.PARTIAL, address)
    if not house:
        return Reading(Progress.PARTIAL, address, language.values.missing["house"])
    street = split_words(address[house.end() :])
    if not street and not pack.box.search(address):
        return Reading(Progress.PARTIAL, address, language.values.missing["street"])
    if street and (street[-1] in language.words.dangling or pack.unfinished.search(address)):
        return Reading(Progress.PARTIAL, address)
    if len(street) == 1 and not (pack.street_type.search(address) or pack.box.search(address)):
        return Reading(Progress.PARTIAL, address)
    ended = pack.postal_code.search(address, house.end())
    return Reading(Progress.COMPLETE if ended else Progress.POSSIBLE, address)


def spoken(value: str, language: Language) -> str:
    pack = language.values.addresses

    def say(number: re.Match[str]) -> str:
        if (
            language.values.numbers.ordinal.search(number[0])
            and len(number[1]) < lengths.ZIP_LENGTH
        ):
            return numerals.ordinal(int(number[1]), language)
        if len(number[1]) <= 2 and not number[1].startswith("0"):
            return f"{numerals.cardinal(int(number[1]), language)} {number[2]}".strip()
        return f"{dictation.spell([number[1]], language)} {number[2]}".strip()

    value = pack.postal_code.sub(
        lambda code: dictation.spell(code[0].upper().replace("-", " ").split(), language), value
    )
    return _NUMBER.sub(say, rewrite(value, pack.say))


def _is_part_of_one(said: str, language: Language) -> bool:
    pack, words = language.values.addresses, split_words(said)
    if any(part.search(said) for part in (pack.house, pack.unit, pack.street_type)):
        return True
    is_short = 0 < len(words) <= _MOST_WORDS_IN_A_PART
    return is_short and language.values.names.common.isdisjoint(words)


def _continued(address: str, more: str, pack: Addresses) -> str:
    if pack.house.match(more) and pack.street_type.search(more):
        return more
    if not pack.house.search(address) and not pack.unfinished.search(address):
        return _amended(address, more, pack)
    return f"{address} {more}"


def _amended(address: str, fix: str, pack: Addresses) -> str:
    """A correction replaces the part that it looks like."""
    house, new_house = pack.house.search(address), pack.house.search(fix)
    street_type, new_type = pack.street_type.search(address), pack.street_type.search(fix)
    if not address:
        return fix if new_house or new_type else ""
    for part in (pack.postal_code, pack.unit, pack.house, pack.street_type):
        if (old := part.search(address)) and part.fullmatch(fix):
            return address[: old.start()] + fix + address[old.end() :]
    if not house and pack.house.fullmatch(fix):
        return f"{fix} {address}"
    if pack.unit.fullmatch(fix) or pack.postal_code.fullmatch(fix):
        return f"{address}, {fix}"
    if not fix or (new_house and new_house.start() == 0):
        return fix or address
    start = house.end() if house else 0
    if new_type or not street_type:
        rest = address[street_type.end() :] if street_type and "," not in fix else ""
        return f"{address[:start]} {fix}{rest}".strip()
    if street_type.end() == len(address):
        return f"{address[:start]} {fix} {street_type[0]}".strip()
    kept = address.rpartition(",")[0] or address[: street_type.end()]
    return f"{kept}, {fix}"
