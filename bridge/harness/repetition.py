"""Whether a run of replies sounds like a conversation. It needs only their words."""

from collections.abc import Sequence

from bridge.language import Language, plain, split_words

_REPLIES_BEFORE_AN_OPENER_RETURNS = 3
_MOST_ACKNOWLEDGING = 0.25


def faults_of_style(replies: Sequence[str], language: Language) -> list[str]:
    """For replies none of which the caller asked to hear again. An opener is two words."""
    faults, said = [], set()
    openers = [" ".join(split_words(reply)[:2]) for reply in replies]
    for at, reply in enumerate(replies):
        for sentence in map(plain, language.sentences(reply)):
            if sentence in said:
                faults.append(f"reply {at + 1} repeats {sentence!r}")
            said.add(sentence)
        if openers[at] in openers[max(at - _REPLIES_BEFORE_AN_OPENER_RETURNS, 0) : at]:
            faults.append(f"reply {at + 1} opens with {openers[at]!r} again")
    acknowledging = sum(
        bool(language.patterns.acknowledging_opener.match(plain(r))) for r in replies
    )
    if acknowledging > _MOST_ACKNOWLEDGING * len(replies):
        faults.append(f"{acknowledging} of {len(replies)} replies open with an acknowledgment")
    return faults
