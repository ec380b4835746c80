"""A document's title, and the heading or question under which each of its blocks stands."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from bridge.knowledge.faq import find_questions
from bridge.knowledge.formats.blocks import (
    BOLD_LEVEL,
    LARGE_LEVEL,
    Block,
    tidy,
)
from bridge.language import Language

_LONGEST_HEADING_WORDS = 12
_LONGEST_HEADING_CHARACTERS = 300
_MOST_PARENTS = 2
_FIRST_GUESSED_LEVEL = 10
_NUMBERING = re.compile(r"\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)]) (?=[A-Z])")
_OPENERS = ("title", "heading", "question")


def outline(blocks: Iterable[Block], language: Language) -> tuple[str, list[tuple[str, Block]]]:
    """The title, and each block of text with its heading."""
    given = [block for block in blocks if block.text or block.kind in ("heading", "end")]
    name = next((block.text for block in given if block.kind == "name"), "")
    body = [block for block in given if block.kind not in ("name", "unread")]
    body = _with_title(list(_with_headings(find_questions(body, language), language)))
    titles = (block for block in body if block.kind == "title")
    tops = (block for block in body if block.kind == "heading" and block.level == 1)
    title = next(titles, None) or next(tops, None)
    return tidy(title.text if title else name), list(_under_headings(body, language))


def _with_headings(blocks: list[Block], language: Language) -> Iterator[Block]:
    """Decides what each prominent line is. As a heading it is never said, so facts are none."""
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.kind in _OPENERS and len(block.text) > _LONGEST_HEADING_CHARACTERS:
            yield block._replace(kind="paragraph")
        elif block.kind != "prominent":
            yield block
        elif following and _reads_like_a_heading(block, following, language):
            yield block._replace(kind="heading", text=block.text.rstrip(":"))
        else:
            yield block._replace(kind="paragraph", level=0)


def _reads_like_a_heading(block: Block, following: Block, language: Language) -> bool:
    text = _without_numbering(tidy(block.text))
    if len(text.split()) > _LONGEST_HEADING_WORDS or text.endswith((".", ",", ";")):
        return False
    if text.endswith(":") and following.kind == "item":
        return False
    is_large = block.level < LARGE_LEVEL
    heads_something = following.kind != "prominent" or following.level > block.level
    states = bool(
        language.documents.statement.search(text)
        or re.search(r"[$£€%]|: \S|!$|\d ?[ap]\.?m\b|\d:\d|\d{3}[ -]\d|\d ?(-|to) ?\d{1,2}\b", text)
    )
    return not states or (is_large and heads_something and not re.search("[$£€]", text))


def _with_title(blocks: list[Block]) -> list[Block]:
    """A heading at the top that has no equal is the title, and so no parent of the others."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings or any(block.kind == "title" for block in blocks):
        return blocks
    first, *others = headings
    is_guessed = first.level >= _FIRST_GUESSED_LEVEL
    has_no_equal = all(other.level > first.level for other in others)
    heads_a_heading = bool(others) and blocks[0] is first and blocks[1] is others[0]
    if is_guessed:
        is_near_the_top = any(block is first for block in blocks[: 3 if others else 1])
        is_title = (
            first.level <= BOLD_LEVEL and is_near_the_top and (has_no_equal or heads_a_heading)
        )
    else:
        is_title = first.level == 1 and has_no_equal
    if not is_title or (first.text.endswith("?") and is_guessed):
        return blocks
    return [block._replace(kind="title") if block is first else block for block in blocks]


def _under_headings(blocks: list[Block], language: Language) -> Iterator[tuple[str, Block]]:
    path: list[Block] = []
    title = heading = ""
    for before, block in pairwise([Block("end", ""), *blocks]):
        if block.kind == "title":
            path, title = [], tidy(block.text)
        elif block.kind in (*_OPENERS, "end"):
            # Two guessed headings in a row look alike, but the first is over the second.
            is_stacked = before.kind == block.kind == "heading" and before.level == block.level
            if is_stacked and _FIRST_GUESSED_LEVEL <= block.level <= BOLD_LEVEL and path:
                path = [*path[-_MOST_PARENTS:], block]
            else:
                path = [each for each in path if each.level < block.level]
                path += [block] if block.text else []
        else:
            in_contents = path and language.documents.contents_heading.fullmatch(path[-1].text)
            if not (in_contents and _is_listed(block)):
                yield heading, block
            continue
        heading = _in_words(path, language) or title


def _is_listed(block: Block) -> bool:
    """As in a table of contents: with a page number at its end."""
    return bool(re.search(r"[ .]\d+\.?$", block.text[-8:]))


def _in_words(path: list[Block], language: Language) -> str:
    """ "Pool, Hours". A parent that is vague, or named again, adds nothing."""
    texts = [_without_numbering(tidy(block.text)) for block in path]
    kept = texts[-1:]
    for parent in reversed(texts[:-1]):
        is_named = set(language.content(parent)) <= set(language.content(" ".join(kept)))
        if not (is_named or language.documents.vague_heading.fullmatch(parent)):
            kept.insert(0, parent.rstrip(":"))
    return ", ".join(kept[-1 - _MOST_PARENTS :])


def _without_numbering(heading: str) -> str:
    numbering = _NUMBERING.match(heading)
    return heading[numbering.end() :] if numbering else heading
