"""Numbers as words, for reading back."""

from num2words import num2words

from bridge.language import Language


def cardinal(number: int, language: Language) -> str:
    return str(num2words(number, lang=language.code)).replace(",", "")


def ordinal(number: int, language: Language) -> str:
    return str(num2words(number, lang=language.code, to="ordinal"))


def year(number: int, language: Language) -> str:
    return str(num2words(number, lang=language.code, to="year"))
