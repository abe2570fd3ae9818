"""The Markdown parser for pages and cards. It leaves maths as written, for the page to typeset."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

# The page's script finds maths by the same pattern.
MATH = re.compile(json.loads(Path(__file__).with_name("math.json").read_bytes())["pattern"])
_PICTURE_TAG = re.compile(r"<img\s[^<>]*?src=[\"']?(data:image/[^\s\"'>]+)[^<>]*>", re.IGNORECASE)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A picture cannot run an SVG's scripts, and links to `data:` are removed later."""
        return url.startswith("data:image/svg+xml;base64,") or super().validateLink(url)


def markdown_parser(**options: Any) -> MarkdownIt:
    parser = _Parser("commonmark", options).enable(["table", "strikethrough"])
    interrupts = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    parser.block.ruler.before("fence", "display_math", _display_math, interrupts)  # type: ignore[arg-type]
    parser.inline.ruler.before("escape", "math", _math)
    parser.inline.ruler.before("html_inline", "picture_tag", _picture_tag)
    parser.add_render_rule("math", lambda _, tokens, index, *rest: escape(tokens[index].content))
    return parser


def _display_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keeps a formula's lines together, though one starts with `+` or is only `=`."""
    opens = state.src.startswith(("$$", "\\begin{"), state.bMarks[start] + state.tShift[start])
    found = opens and MATH.match(state.getLines(start, end, state.blkIndent, False).lstrip())
    if not found or state.is_code_block(start):
        return False
    if not silent:
        state.line = start + found[0].count("\n") + 1
        state.push("paragraph_open", "p", 1)
        content = state.push("inline", "", 0)
        content.content = state.getLines(start, state.line, state.blkIndent, False).strip()
        content.children = []
        state.push("paragraph_close", "p", -1)
    return True


def _math(state: StateInline, silent: bool) -> bool:
    """Keeps the `*`, `_` and `\\` of a formula from being read as Markdown."""
    return _take(state, silent, MATH, "math")


def _picture_tag(state: StateInline, silent: bool) -> bool:
    """Cards allow no HTML, but do show a picture that was written as `<img>`."""
    found = None if state.md.options["html"] else _PICTURE_TAG.match(state.src, state.pos)
    if not found or not _take(state, silent, _PICTURE_TAG, "html_inline"):
        return False
    if not silent:
        alt = re.search(r"\balt=\"([^\"]*)\"", found[0])
        state.tokens[-1].content = f'<img src="{escape(found[1])}" alt="{alt[1] if alt else ""}">'
    return True


def _take(state: StateInline, silent: bool, pattern: re.Pattern[str], kind: str) -> bool:
    found = pattern.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push(kind, "", 0).content = found[0]
    state.pos = found.end() if found else state.pos
    return bool(found)
