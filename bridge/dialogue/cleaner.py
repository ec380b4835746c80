"""A prompt pasted from a chat tool, rewritten as instructions for speech. The file is unchanged.

A small model copies what it is shown: given headings and emoji it writes them, and given a list of
phrases it says them on every turn.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bridge.language import Language, load_language, split_words

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_TAG = re.compile(r"</?[\w-]+>")
_QUOTES = "\"'\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"


@lru_cache(maxsize=64)
def cleaned(prompt: str, language_code: str) -> str:
    language = load_language(language_code)
    lines = _lines(_TAG.sub("\n\n", prompt), language)
    sentences = (sentence for line in lines for sentence in language.sentences(line))
    return " ".join(_ended(each) for each in sentences if _is_for_speech(each, language))


def _is_for_speech(sentence: str, language: Language) -> bool:
    writer = language.writer
    is_idle = writer.for_a_screen.search(sentence) or writer.chat_wrapping.match(sentence)
    return not is_idle or bool(writer.identity.search(sentence))


def _lines(markdown: str, language: Language) -> Iterator[str]:
    writer = language.writer
    label = ""  # the heading or the line that introduces what follows
    for block in SyntaxTreeNode(_MARKDOWN.parse(markdown)).children:
        if block.type == "fence":  # chat tools wrap a whole prompt in one
            yield from _lines(block.content, language)
            continue
        items = list(filter(split_words, _items(block, language)))
        if not items:
            continue
        if block.type == "heading" or (block.type == "paragraph" and items[-1].endswith(":")):
            *before, label = language.sentences(" ".join(items).rstrip(":"))
            yield from before
            if writer.identity.search(label):
                yield label
                label = ""
            continue
        forbids = writer.forbidding.search(label)
        is_a_list = block.type.endswith("_list") or block.type == "blockquote"
        are_phrases = writer.phrase_list.search(label) or all(map(_is_quoted, items))
        if is_a_list and are_phrases and not forbids:
            phrases = " ".join(f'"{_ended(item.strip(_QUOTES))}"' for item in items)
            yield writer.tone_examples.format(phrases=phrases)
        else:
            is_needed = label and (forbids or block.type != "paragraph")
            yield from (f"{label}: {item}" if is_needed else item for item in items)
        label = label if forbids and block.type == "paragraph" else ""


def _items(block: SyntaxTreeNode, language: Language) -> Iterator[str]:
    if block.type == "table":
        names, *rows = (
            [_text(cell, language) for cell in row.children]
            for row in block.walk()
            if row.type == "tr"
        )
        for cells in rows:
            named = zip(names, cells, strict=True)
            yield ", ".join(f"{name} {cell}".strip() for name, cell in named if cell)
    elif block.type == "code_block":
        yield language.without_markup(block.content)
    elif block.type == "inline":
        yield _text(block, language)
    else:
        items = [item for child in block.children for item in _items(child, language)]
        is_a_parent = block.type == "list_item" and len(items) > 1 and items[0].endswith(":")
        yield from (f"{items[0]} {item}" for item in items[1:]) if is_a_parent else items


def _text(node: SyntaxTreeNode, language: Language) -> str:
    leaves = (each for each in node.walk() if not each.children)
    pieces = (" " if each.type.endswith("break") else each.content for each in leaves if each.token)
    writer = language.writer
    return language.without_markup(writer.crossed_out.sub(writer.never, "".join(pieces)))


def _is_quoted(item: str) -> bool:
    return item[0] in _QUOTES and item.rstrip(".")[-1] in _QUOTES


def _ended(sentence: str) -> str:
    return sentence if sentence.rstrip(_QUOTES).endswith((".", "!", "?")) else f"{sentence}."
