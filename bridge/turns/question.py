"""What the caller's words are read against."""

import re
from typing import NamedTuple

from bridge.language import Language
from bridge.values.expected import NOTHING, Expected, Kind, Reading
from bridge.values.reading import read

_ONE_KEY = re.compile(r"\[[0-9]\]")


class Question(NamedTuple):
    text: str
    expected: Expected | None = None
    so_far: str = ""  # of the value, from earlier turns
    confirming: bool = False  # a yes or no is wanted, but the value may be corrected instead
    open_ended: bool = False  # a message or a story, with pauses between its sentences
    is_brief: bool = False  # open-ended, but a few words will do

    @property
    def wants_yes_or_no(self) -> bool:
        return self.confirming or (self.expected is not None and self.expected.kind is Kind.YES_NO)

    @property
    def wants_dictation(self) -> bool:
        return self.expected is not None and self.expected.dictated

    @property
    def is_conversational(self) -> bool:
        return self.expected is not None and self.expected.conversational

    def is_a_call_for_help(self, words: str) -> bool:
        """Only the zero key, however often, and not as the end of a value."""
        keys = words.removesuffix(as_word("#")).split()
        return set(keys) == {as_word("0")} and (self.confirming or not self.so_far)

    def value_in(self, words: str, language: Language) -> Reading:
        """The caller may go on from what they gave before, correct it, or begin again."""
        if not self.expected:
            return NOTHING
        if self.confirming and not self.expected.by_character and _ONE_KEY.fullmatch(words):
            return NOTHING  # it is the key for yes or no
        return read(self.expected, words, language, so_far=self.so_far, confirming=self.confirming)


def as_word(key: str) -> str:
    """In brackets, which Whisper never writes: a spoken "one" must not pass for the key for yes."""
    return f"[{key}]"
