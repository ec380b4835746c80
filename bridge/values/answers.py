"""Yes or no. A yes is consent, so it must be all that the turn says."""

from bridge.language import Language, plain
from bridge.values.expected import NOTHING, Progress, Reading


def read(text: str, language: Language) -> Reading:
    answer = _answer(text, language)
    return Reading(Progress.COMPLETE, answer) if answer else NOTHING


def _answer(text: str, language: Language) -> str:
    pack = language.values.answers
    if pack.doubt.search(text):
        return ""
    said = " ".join(pack.padding.sub(" ", plain(text)).split())
    if pack.no.match(said) or language.intent(text) == "no":
        return "no"
    if "?" in text or not said:
        return ""
    # The yes intent is too lenient for consent: it takes "yes, sorry" and a bare "do".
    return "" if pack.yes.sub("", said).strip() else "yes"
