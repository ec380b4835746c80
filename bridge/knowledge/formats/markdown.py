"""Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bridge.errors import DocumentError
from bridge.knowledge.formats.blocks import BOLD_LEVEL, Block, Kind, tidy_lines
from bridge.knowledge.formats.tables import Row, read_table, say_row
from bridge.language import DocumentWords

_DEEPEST = 20  # the parser drops what is deeper
_MARKDOWN = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(
    r"\n*(---|\+\+\+)\n(?:#.*\n)*[\w-]+ ?[:=].*\n(?:.*\n)*?(?:\1|\.\.\.)$", re.M
)
_TITLE = re.compile(r"""^title ?[:=] ?["']?(.*?)["']?$""", re.M | re.I)
_STRIKE = re.compile(r"<(/?)(?:s|del|strike)\b", re.I)


def read(data: bytes, words: DocumentWords) -> Iterator[Block]:
    return read_markdown(data.decode("utf-8-sig"), words)


def read_markdown(markdown: str, words: DocumentWords) -> Iterator[Block]:
    if "\0" in markdown:
        raise DocumentError("expected UTF-8 text; save it as UTF-8")
    # In an admin's notes, indents and no-break spaces are only layout: they make no code block.
    text = "\n".join(" ".join(line.split()) for line in re.split(r"\r\n?|\n", markdown))
    front = _FRONT_MATTER.match(text)
    if front and not words.question_mark.match(front[0].lstrip("\n+-")):
        yield from (Block("name", title) for title in _TITLE.findall(front[0])[:1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    rows: list[tuple[list[str], str]] = []
    for opener, token in pairwise([Token("start", "", 0), *_MARKDOWN.parse(text)]):
        line = token.map[0] + 1 if token.map else 0
        if token.nesting == 1 and token.level == _DEEPEST - 1:
            yield Block("unread", "nested too deeply; use fewer levels", f":{line}")
        elif token.type == "tr_open":
            rows.append(([], f":{line}"))
        elif token.type == "table_close":
            yield from _table([Row(*row) for row in rows], words)
            rows = []
        elif token.type == "html_block" and not token.content.startswith("<!--"):
            from bridge.knowledge.formats.webpage import read_html

            yield from read_html(token.content, words, first_line=line)
        elif token.type == "inline" and rows:
            rows[-1][0].append(_plain_text(token))
        elif token.type == "inline":
            yield from _text_blocks(opener, token, f":{line}", words)


def _table(rows: list[Row], words: DocumentWords) -> Iterator[Block]:
    header, *body = rows
    if any(map(words.question_column.fullmatch, header.cells)):
        return read_table([header._replace(is_header=True), *body], words)
    return (say_row(row, header.cells, words) for row in body)


def _text_blocks(opener: Token, token: Token, where: str, words: DocumentWords) -> Iterator[Block]:
    text = _plain_text(token)
    # A rule typed straight under a paragraph makes it a heading, which nobody means.
    is_ruled_off = opener.markup == "-" and (
        re.search(r"[.!]$|[$£€]|\n", text) or words.answer_mark.match(text)
    )
    kind: Kind = "item" if opener.level else "paragraph"
    if opener.type == "heading_open" and not is_ruled_off:
        yield Block("heading", text, where, int(opener.tag[1]))
    elif kind == "paragraph" and re.fullmatch(r"\*\*[^*]+\*\*|__[^_]+__", token.content):
        yield Block("prominent", text, where, BOLD_LEVEL)
    else:
        yield Block(kind, text, where)


def _plain_text(token: Token) -> str:
    pieces, struck_out = [], False
    for child in token.children or ():
        if child.type in ("s_open", "s_close"):
            struck_out = child.type == "s_open"
        elif child.type == "html_inline" and (tag := _STRIKE.match(child.content)):
            struck_out = not tag[1]
        elif child.type == "html_inline" and child.content.lower().startswith("<br"):
            pieces.append(" ")
        elif child.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif child.type in ("text", "code_inline") and not struck_out:
            pieces.append(child.content)
    return tidy_lines("".join(pieces))
