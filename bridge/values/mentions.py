"""Where in a sentence each kind of value is mentioned, and whether the caller turns it down."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from bridge.language import Language
from bridge.tomlfile import Pattern
from bridge.values import tokens
from bridge.values.pack import Topic

_HERE = "§"  # stands for the mention, in the patterns that look around one
_REACH = 60  # characters to either side
_MASK = "¤"
_FEWEST_PHONE_DIGITS = 10  # a date or ZIP+4 has fewer


class Mention(NamedTuple):
    start: int
    end: int
    topic: Topic

    def within(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end

    def is_amid(self, pattern: Pattern, text: str) -> bool:
        before = text[max(0, self.start - _REACH) : self.start]
        return bool(pattern.search(f"{before}{_HERE}{text[self.end : self.end + _REACH]}"))


def find(text: str, language: Language) -> list[Mention]:
    """In order. Only a date and a time can share words, as in "this afternoon at three"."""
    pack = language.values.mentions
    found: list[Mention] = []
    for topic, patterns in pack.topics.items():
        for pattern in patterns:
            taken = (each for each in found if (each.topic, topic) != ("date", "time"))
            for match in pattern.finditer(_masked(text, taken)):
                if topic != "figures" or _digits_in(match[0], language) >= _FEWEST_PHONE_DIGITS:
                    found.append(Mention(*match.span(), "phone" if topic == "figures" else topic))
    return sorted(found)


def without(text: str, unwanted: Iterable[Mention], language: Language) -> str:
    """A pause takes the place of each, and of the words that lead up to it."""
    pieces, at = [], 0
    for mention in sorted(unwanted):
        pieces.append(language.values.mentions.lead_up.sub("", text[at : mention.start]))
        at = max(at, mention.end)
    return f"{tokens.PAUSE} ".join([*pieces, text[at:]])


def only_about(
    text: str, topic: Topic | None, others: Collection[Topic], language: Language
) -> str:
    """The text less the `others`, and less what the caller turns down or tells of the past."""
    pack = language.values.mentions
    found = find(text, language)
    own = [_before_correction(each, text, language) for each in found if each.topic == topic]
    wanted = [each for each in own if not each.is_amid(pack.refused, text)]
    wanted = [each for each in wanted if not each.is_amid(pack.past, text)] or wanted
    unwanted = [each for each in found if each.topic in others] + own
    return without(
        text, (each for each in unwanted if not any(map(each.overlaps, wanted))), language
    )


def _before_correction(mention: Mention, text: str, language: Language) -> Mention:
    """In "not at three, I mean four", only the three is turned down."""
    correction = language.values.mentions.corrects.search(text, mention.start, mention.end)
    return mention._replace(end=correction.start()) if correction else mention


def _masked(text: str, taken: Iterable[Mention]) -> str:
    for start, end, _ in taken:
        text = text[:start] + _MASK * (end - start) + text[end:]
    return text


def _digits_in(words: str, language: Language) -> int:
    pack = language.values.dictation
    said = tokens.split(tokens.in_figures(words, language), language)
    return sum(
        len(token) if token.isdecimal() else pack.repeats.get(token, 1) - 1 + (token in pack.zero)
        for token in said
    )
