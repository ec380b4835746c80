"""The parts of a web page that are not its content: menus, code, hidden and struck-out text."""

import re

from lxml import etree
from lxml.etree import _Element as Element

_TAGS = {
    *("head", "script", "style", "noscript", "template", "nav", "footer", "dialog", "iframe"),
    *("svg", "canvas", "object", "audio", "video", "select", "textarea", "label"),
    *("s", "del", "strike"),
}
_ROLES = {"navigation", "contentinfo", "search", "dialog", "alertdialog", "menu", "menubar"}
_NAMES = re.compile(
    r"(?i)(?:site-?)?(?:nav|navbar|navigation|footer)|breadcrumbs?|sr-only|visually-hidden"
    r"|screen-reader-text|skip-link|cookie[-_]?(?:banner|bar|notice|consent).*"
)
_HIDING = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through")
_MARK = "unseen-part"


def remove(root: Element) -> None:
    selectors = _hiding_selectors(root)
    for element in list(root.iterdescendants()):
        if element.tag == "body" or not _is_unseen(element, selectors):
            continue
        if element.tag in ("td", "th"):
            element.clear()  # the cells after it keep their columns
        else:
            element.tag = _MARK
    etree.strip_elements(root, _MARK, with_tail=False)


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _is_unseen(element: Element, selectors: set[str]) -> bool:
    classes, identity = element.get("class", "").split(), element.get("id", "")
    own = [f"#{identity}", *(f".{name}" for name in classes)]
    if element.tag == "button":  # one that unfolds an answer is its question
        return not (element.get("aria-expanded") or text_of(element).strip().endswith("?"))
    return (
        element.tag in _TAGS
        or element.get("role") in _ROLES
        or element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or bool(_HIDING.search(element.get("style", "")))
        or any(map(_NAMES.fullmatch, (identity, *classes)))
        or any(each in selectors or element.tag + each in selectors for each in own)
    )


def _hiding_selectors(root: Element) -> set[str]:
    """From the page's own style sheets. A rule inside @media holds only sometimes."""
    css = "".join(style.text or "" for style in root.iter("style"))
    selectors, depth, selector = {".hidden"}, 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css)):
        if brace == "}" and depth == 1 and _HIDING.search(text):
            selectors.update(each.strip() for each in selector.split(","))
        depth += 1 if brace == "{" else -1
        selector = text
    return selectors
