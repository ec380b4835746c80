"""Sums of money, as "12.50 USD"."""

import re
from decimal import Decimal

from bridge.language import Language, rewrite
from bridge.values import numerals, tokens
from bridge.values.expected import INVALID, NOTHING, Expected, Progress, Reading

_LARGEST = 10**12
_KEYED = re.compile(r"(?<=\b[0-9]) (?=[0-9]\b)")


def read(text: str, expected: Expected, language: Language, so_far: str) -> Reading:
    pack = language.values.amounts
    figures = tokens.in_figures(rewrite(text, pack.rewrites), language)
    figures = _KEYED.sub("", rewrite(figures, pack.figures))
    sums = [found for each in tokens.attempts(figures) if (found := _sum(each, language))]
    if not sums:
        return NOTHING
    parts = sums[-1]
    old_sum, _, old_code = so_far.partition(" ")
    units = parts["units"] or old_sum.partition(".")[0]
    amount = Decimal(units or 0) * pack.scales.get((parts["scale"] or "").lower(), 1)
    amount += Decimal(parts["cents"] or 0) / 100
    if amount >= _LARGEST or amount * 100 % 1:
        return INVALID
    named = [code for code, each in pack.currencies.items() if each.heard.search(figures)]
    named = named or [old_code] * bool(old_code)
    region = expected.region.upper()
    local = [code for code in named or pack.currencies if region in pack.currencies[code].regions]
    value = " ".join([f"{amount:.2f}", *(local or named)[:1]])
    if pack.unfinished.search(text) or tokens.ends_correcting(figures, language):
        return Reading(Progress.PARTIAL, value)
    return Reading(Progress.COMPLETE if pack.finished.search(text) else Progress.POSSIBLE, value)


def spoken(value: str, language: Language) -> str:
    pack = language.values.amounts
    figures, _, code = value.partition(" ")
    units, cents = map(int, figures.split("."))
    currency = pack.currencies.get(code)
    names = (currency.unit, currency.cent) if currency else (("", ""), pack.cent)
    parts = [
        f"{numerals.cardinal(count, language)} {name[count != 1]}".strip()
        for count, name in zip((units, cents), names, strict=True)
    ]
    if units and cents:
        return pack.say_both.format(units=parts[0], cents=parts[1])
    return parts[1] if cents else parts[0]


def _sum(figures: str, language: Language) -> dict[str, str | None]:
    for pattern in language.values.amounts.sums:
        if found := pattern.search(figures):
            return dict.fromkeys(("units", "scale", "cents")) | found.groupdict()
    return {}
