"""Email addresses. Their shape is checked, but not whether they exist."""

import re
import unicodedata

from bridge.language import Language, rewrite
from bridge.values import spelling, tokens
from bridge.values.expected import INVALID, NOTHING, Progress, Reading
from bridge.values.pack import Emails
from bridge.values.spelling import Spelt

_LOCAL = re.compile(r"[a-z0-9_+'-]+(?:\.[a-z0-9_+'-]+)*")
_DOMAIN = re.compile(r"(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}")
_PIECE = re.compile(r"[a-z']+|[0-9]+|.")
_SIGNS = frozenset("._-+@")
_SAID_DASH = "~"
_LONGEST_LOCAL = 64
_MOST_PLAIN_WORDS = 3  # with no sign or letters among them, more are talk


def read(text: str, language: Language, so_far: str, confirming: bool) -> Reading:
    pack = language.values.emails
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    figures = tokens.with_figures(rewrite(text, pack.rewrites), language)
    address, said = so_far, False
    for at, attempt in enumerate(language.values.corrections.amend.split(figures)):
        signed = spelling.split(rewrite(attempt, pack.signs), language)
        items = ["-" if item == _SAID_DASH else item for item in signed]
        if amended := _amended(address, items, confirming or at > 0, language):
            address, said = amended, True
    return _judged(address, language) if said else NOTHING


def spoken(value: str, language: Language, *, with_examples: bool = False) -> str:
    pack, marks = language.values.emails, language.values.spelling.say_marks
    local, _, domain = value.partition("@")
    labels = (
        pack.say_labels.get(label)
        or spelling.spell_out(label, language, with_examples=with_examples)
        for label in domain.split(".")
    )
    letters = spelling.spell_out(local, language, with_examples=with_examples)
    dot = f" {marks['.']} "
    return f"{letters}, {marks['@']} {dot.join(labels)}"


def _amended(address: str, items: list[str | Spelt], correcting: bool, language: Language) -> str:
    """Empty if the items are no part of an address."""
    pack = language.values.emails
    old_local, old_at, old_domain = address.partition("@")
    if "@" in items:
        at = len(items) - 1 - items[::-1].index("@")
        local = _local(items[:at], language)
        domain, rest = _domain(items[at + 1 :], language)
        if not (local or old_local) or (rest and not _is_domain(domain, pack)):
            return ""
        if not (correcting or old_at or local.startswith(old_local)):
            local = old_local + local
        local = local or old_local
        for item in rest:
            local = (_respelt(local, item.letters) if isinstance(item, Spelt) else "") or local
        return f"{local}@{domain}"
    said = _local(items, language, whole=True)
    if not said or not address:
        return said
    if said.startswith(".") and old_at:
        return f"{old_local}@{old_domain.partition('.')[0] if correcting else old_domain}{said}"
    if said in pack.providers or ("." in said and said.rpartition(".")[2] in pack.endings):
        return f"{old_local}@{said if correcting or old_domain in said else old_domain + said}"
    if not correcting:
        return said if said.startswith(address) else address + said
    if (new_domain := _respelt(old_domain, said)) and not _respelt(old_local, said):
        return f"{old_local}@{new_domain}"
    return f"{_respelt(old_local, said) or said}{old_at}{old_domain}"


def _local(items: list[str | Spelt], language: Language, *, whole: bool = False) -> str:
    """What follows the last word of talk. If `whole`, it must be all that was said."""
    pack = language.values.emails
    local, plain_words = "", 0
    for before, item, after in zip(["", *items], items, [*items[1:], ""], strict=False):
        if isinstance(item, Spelt):
            is_again = local[-1:] not in _SIGNS and len(item.letters) > 2
            local = (_respelt(local, item.letters) if is_again else "") or local + item.letters
        elif item in _SIGNS or item.isdecimal():
            local += item
        elif item[0].isalpha():
            word = item.lower()
            # "Dot has an at" is a misheard "dot Hassan at".
            is_joined = len(word) == 1 or after in _SIGNS or before in _SIGNS
            is_joined = is_joined or (not whole and "." in local and before != tokens.PAUSE)
            if word in language.values.names.common - pack.mailboxes and not is_joined:
                if whole:
                    return ""
                local, plain_words = "", 0
            else:
                # "Sam Jones, sam.jones@..."
                is_again = before == tokens.PAUSE and len(word) > 2 and local.startswith(word)
                local = word if is_again else local + word
                plain_words += not is_joined
    return "" if whole and plain_words > _MOST_PLAIN_WORDS else local


def _domain(items: list[str | Spelt], language: Language) -> tuple[str, list[str | Spelt]]:
    """The domain, and whatever was said after it."""
    pack = language.values.emails
    domain = ""
    for at, item in enumerate(items):
        said = item.letters if isinstance(item, Spelt) else item.lower()
        if said == tokens.PAUSE:
            continue
        is_talk = isinstance(item, str) and said in language.values.names.common
        has_ended = _is_domain(domain, pack) and said not in _SIGNS
        if has_ended or (is_talk and domain[-1:] != "." and "." not in items[at + 1 : at + 4]):
            return domain, items[at:]
        domain += said
    return domain, []


def _is_domain(domain: str, pack: Emails) -> bool:
    return domain in pack.providers or bool(_DOMAIN.fullmatch(domain))


def _respelt(written: str, letters: str) -> str:
    """With the letters in place of the pieces that they are most like. Empty if there are none."""
    pieces = _PIECE.findall(written[: _LONGEST_LOCAL + 1])
    spans = [(start, end) for end in range(len(pieces) + 1) for start in range(end)]
    if letters.isdecimal():
        spans = [(at, at + 1) for at, piece in enumerate(pieces) if piece.isdecimal()]
    if not spans:
        return ""
    start, end = max(
        spans, key=lambda span: spelling.likeness(letters, "".join(pieces[slice(*span)]))
    )
    old = "".join(pieces[start:end])
    if not (letters.isdecimal() or spelling.are_alike(letters, old)):
        return ""
    # A spelling leaves out the signs that were said before, and "samjones" may be two words.
    if letters == re.sub(r"\W|_", "", old) or (letters in old and letters.isalpha()):
        return written
    return "".join([*pieces[:start], letters, *pieces[end:]])


def _judged(address: str, language: Language) -> Reading:
    pack, missing = language.values.emails, language.values.missing
    local, at, domain = address.partition("@")
    if len(local) > _LONGEST_LOCAL or (at and not _LOCAL.fullmatch(local)):
        return INVALID
    if not domain:
        return Reading(Progress.PARTIAL, address, missing["domain"] if at else "")
    if domain in pack.providers:
        return Reading(Progress.POSSIBLE, f"{local}@{pack.providers[domain]}")
    if not _DOMAIN.fullmatch(domain):
        return Reading(Progress.PARTIAL, address)
    has_ended = domain.rpartition(".")[2] in pack.endings
    return Reading(Progress.COMPLETE if has_ended else Progress.POSSIBLE, address)
