"""What the caller's words are read against."""

from typing import NamedTuple

from bridge.language import Language
from bridge.values.expected import NOTHING, Expected, Reading
from bridge.values.reading import read


class Question(NamedTuple):
    text: str
    expected: Expected | None = None
    so_far: str = ""  # of the value, from earlier turns
    confirming: bool = False  # a yes or no is wanted, but the value may be corrected instead
    open_ended: bool = False  # a message or a story, with pauses between its sentences

    @property
    def wants_yes_or_no(self) -> bool:
        return self.confirming or (self.expected is not None and not self.expected.dictated)

    @property
    def wants_dictation(self) -> bool:
        return self.expected is not None and self.expected.dictated

    def is_a_call_for_help(self, words: str) -> bool:
        """Only the zero key, however often, and not as the end of a value."""
        keys = words.removesuffix(as_word("#")).split()
        return set(keys) == {as_word("0")} and (self.confirming or not self.so_far)

    def value_in(self, words: str, language: Language) -> Reading:
        """The caller may go on from what they gave before, or begin again."""
        if not self.expected:
            return NOTHING
        alone = read(self.expected, words, language)
        if not self.so_far or not alone.value or alone.value.startswith(self.so_far):
            return alone
        joined = read(self.expected, f"{' '.join(self.so_far)} {words}", language)
        if self.confirming:  # which digits a correction is meant for would be a guess
            return joined if joined.whole and joined.value[:-1].startswith(self.so_far) else alone
        return joined if joined.whole or not alone.whole else alone


def as_word(key: str) -> str:
    """In brackets, which Whisper never writes: a spoken "one" must not pass for the key for yes."""
    return f"[{key}]"
