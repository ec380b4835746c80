"""The caller's reply to "Do you mean the fee for late rent?"."""

from bridge.knowledge.finding import Match
from bridge.language import Language, plain


def is_meant(words: str, offered: Match, first_asked: str, language: Language) -> bool | None:
    """None if they ask something else, as in "No, the monthly rent". A yes here is no consent, so
    more may follow it."""
    answers, intent = language.values.answers, language.intent(words)
    said = " ".join(answers.padding.sub(" ", plain(words)).split()).removeprefix("sorry ")
    if no := answers.no.match(said):
        rest = language.patterns.only_differs.sub("", said[no.end() :])
        return None if language.named(rest) and intent != "no" else False
    if answers.doubt.search(words) or intent == "no":
        return False
    if language.patterns.goes_on.search(words):
        return None
    if answers.yes.match(said) or intent in ("yes", "okay", "noted"):
        return True
    named, about = language.named(words), language.named(offered.about)
    picks_it_out = named <= about and (named == about or not named <= language.named(first_asked))
    return True if named and picks_it_out else None
