"""Markdown and code as HTML."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

import nh3
from markupsafe import Markup
from pygments import token
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from looplab_site.course.markdown import markdown_parser
from looplab_site.course.prose import plain_text

# Pygments' own formatter wraps every name and bracket, which triples the size of a page.
_CLASSES: tuple[tuple[Any, str], ...] = (
    (token.Comment, "c"),
    (token.String, "s"),
    (token.Number, "n"),
    (token.Keyword, "k"),
    (token.Operator.Word, "k"),
    (token.Name.Function, "f"),
    (token.Name.Class, "f"),
    (token.Name.Tag, "f"),
)
_MAX_DEPTH = 4
_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    "*": {"id", "title", "lang", "dir"},
    "span": {"class"},
    "pre": {"class"},
    "table": {"tabindex"},
    "details": {"open"},
}


def highlight(code: str, language: str = "python") -> Markup:
    """A block of code. Each line says how deep it is, so that on a phone it wraps under itself."""
    lines = [""]
    for name, text in _runs(code, language):
        for number, piece in enumerate(text.split("\n")):
            if number:
                lines.append("")
            safe = html.escape(piece)
            lines[-1] += f'<span class="{name}">{safe}</span>' if name and piece.strip() else safe
    depths = (min((len(x) - len(x.lstrip(" "))) // 4, _MAX_DEPTH) for x in code.split("\n"))
    blocks = "".join(map('<span class="d{}">{}\n</span>'.format, depths, lines))
    return Markup(f'<pre class="code" translate="no" dir="ltr"><code>{blocks}</code></pre>')


def _runs(code: str, language: str) -> Iterator[tuple[str, str]]:
    try:
        lexer = get_lexer_by_name(language, ensurenl=False, stripnl=False)
    except ClassNotFound:
        yield "", code
        return
    classed = ((_class_of(kind), text) for kind, text in lexer.get_tokens(code))
    for name, run in groupby(classed, key=lambda pair: pair[0]):
        yield name, "".join(text for _, text in run)


@cache
def _class_of(kind: Any) -> str:
    return next((name for family, name in _CLASSES if kind in family), "")


def sanitised(markup: str) -> Markup:
    """HTML without scripts, styles or handlers, as Jupyter would show it."""

    def only_pictures_as_data(tag: str, attribute: str, value: str) -> str | None:
        is_data = re.sub(r"[\x00-\x20]", "", value).lower().startswith("data:")
        return None if is_data and attribute in ("href", "cite") else value

    return Markup(
        nh3.clean(
            markup,
            attributes=_ATTRIBUTES,
            attribute_filter=only_pictures_as_data,
            url_schemes={"http", "https", "mailto", "data"},
            link_rel=None,
            set_tag_attribute_values=dict.fromkeys(("code", "pre", "kbd"), {"translate": "no"}),
        )
    )


@dataclass(frozen=True)
class Heading:
    id: str
    text: str


@dataclass
class Prose:
    """Renders the Markdown of one page, whose template shows the first heading as its title."""

    title: str = ""
    sections: list[Heading] = field(default_factory=list)
    _ids: set[str] = field(default_factory=lambda: {"main"})

    def render(self, markdown: str) -> Markup:
        tokens = _MARKDOWN.parse(markdown)
        headings = [i for i, each in enumerate(tokens) if each.type == "heading_open"]
        if headings and not self.title:
            first = headings.pop(0)
            self.title = plain_text(tokens[first + 1])
            del tokens[first : first + 3]
            headings = [index - 3 for index in headings]
        for index in headings:
            opening, content, closing = tokens[index : index + 3]
            heading = Heading(self._new_id(plain_text(content)), plain_text(content))
            opening.attrSet("id", heading.id)
            if opening.tag in ("h1", "h2"):
                opening.tag = closing.tag = "h2"
                self.sections.append(heading)
        for table in (each for each in tokens if each.type == "table_open"):
            table.attrSet("tabindex", "0")
        return sanitised(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))

    def _new_id(self, text: str) -> str:
        """As GitHub makes them, so that a link works there too."""
        base = re.sub(r"[^\w\- ]", "", html.unescape(text).lower()).replace(" ", "-") or "section"
        name, count = base, 0
        while name in self._ids:
            count += 1
            name = f"{base}-{count}"
        self._ids.add(name)
        return name


def _fence(code: str, language: str, _options: str) -> str:
    return highlight(code.rstrip("\n"), language)


_MARKDOWN = markdown_parser(highlight=_fence)
