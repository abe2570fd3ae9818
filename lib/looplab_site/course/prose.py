"""A lesson's Markdown: its opening, its pictures and its links."""

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .model import Cell, Course, Lesson
from .problems import CourseError, Place
from .text import normalized, read_bytes, read_text

_IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
# Code is matched first so that what looks like a link inside it is passed over.
_LINK = re.compile(
    r"(?P<code>(?P<ticks>`+|~{3,})(?s:.+?)(?P=ticks)|<!--(?s:.*?)-->)"
    r"|(?P<image>!)?\[(?P<text>[^\[\]]*)\]"
    r"\(\s*(?P<target><[^>\n]+>|(?:[^()\s]|\([^()\s]*\))+)(?:\s+(?:\"[^\"]*\"|'[^']*'))?\s*\)"
    # The outer link of a picture that is a link.
    r"|(?<=\))\]\((?P<outer>[^)\s]+)\)"
    r"|(?i:<(?P<tag>img|a)\s(?:[^<>]*?\s)?(?:src|href)\s*=\s*(?P<quote>[\"'])?)"
    r"(?P<attribute>(?(quote)(?:(?!(?P=quote)).)+|[^\s>]+))"
    r"|^ {0,3}\[[^\[\]^][^\[\]]*\]:[ \t]*(?P<reference>\S+)",
    re.MULTILINE,
)
_TARGETS = ("target", "outer", "attribute", "reference")
_NOT_SHOWN = re.compile(
    r"(`+|~{3,})(?s:.+?)\1|<!--(?s:.*?)-->"
    r"|<(?P<tag>video|audio|iframe|embed|object|script|svg)[\s>]",
    re.IGNORECASE,
)
_LESSON = re.compile(r"(?:\.\.?/)?(?P<id>[^/:]+)/lesson\.(?:md|ipynb)")
_GLOSSARY = re.compile(r"(?:\.\.?/)?glossary\.md")
_HOME = "../index.html"
_PLAIN = MarkdownIt("commonmark")


@dataclass(frozen=True)
class Addresses:
    """How to get from one kind of page to the site's root and to a lesson."""

    root: str
    lesson: str


IN_NOTEBOOK = Addresses("../../", "index.html?path={}.ipynb")
IN_READING_PAGE = Addresses("../", "{}.html")
IN_ROOT_PAGE = Addresses("./", "read/{}.html")


def plain_text(inline: Token) -> str:
    words = (
        " " if token.type.endswith("break") else token.content
        for token in inline.children or ()
        if token.type not in ("html_inline", "image")
    )
    return "".join(words).strip()


def opening(markdown: str) -> tuple[str, str]:
    """The first heading, and the first sentence after it."""
    tokens = _PLAIN.parse(markdown)
    title = ""
    for token, content in zip(tokens, tokens[1:], strict=False):
        if token.type == "heading_open" and not title:
            title = plain_text(content)
        elif token.type == "paragraph_open" and title and (text := plain_text(content)):
            return title, re.split(r"(?<=[.!?])\s", text)[0]
    return title, ""


def with_images(cell: Cell) -> Cell:
    """Takes in the pictures that the cell names, so that they travel with the notebook."""
    images = dict(cell.images)
    for link in _LINK.finditer(cell.source):
        target = _target(link)
        if not _is_local_picture(link) or target in images:
            continue
        path = cell.place.file.parent / unquote(re.split("[?#]", target)[0])
        place = cell.place_at(link.start())
        if not link["image"] and not (path.is_file() and path.suffix.lower() in _IMAGE_TYPES):
            continue  # `lost_pictures` reports it.
        if not path.is_file():
            raise CourseError(place, f"There is no picture `{target}` in the lesson's folder.")
        if path.suffix.lower() not in _IMAGE_TYPES:
            raise CourseError(place, f"Save `{target}` as one of {', '.join(_IMAGE_TYPES)}.")
        data = base64.b64encode(read_bytes(path)).decode()
        images[target] = (_IMAGE_TYPES[path.suffix.lower()], data)
    return replace(cell, images=images)


def read_glossary(path: Path) -> Cell:
    return with_images(Cell("markdown", read_text(path), Place(path)))


def place_images(markdown: str, cell: Cell, address: Callable[[str], str]) -> str:
    def placed(link: re.Match[str]) -> str:
        if _is_picture(link) and _target(link) in cell.images:
            return _retargeted(link, address(_target(link)))
        return link[0]

    return _LINK.sub(placed, markdown)


def for_page(
    markdown: str, cell: Cell, course: Course, addresses: Addresses, lesson: Lesson | None = None
) -> str:
    """Some of a cell's Markdown, with its links pointed at the site and its pictures inline."""
    linked = relink(markdown, course, addresses, lesson)
    return place_images(linked, cell, lambda name: data_url(cell.images[name]))


def data_url(image: tuple[str, str]) -> str:
    return "data:{};base64,{}".format(*image)


def relink(markdown: str, course: Course, addresses: Addresses, lesson: Lesson | None) -> str:
    """Points links at the built site. A link to a lesson that was left out becomes plain text."""

    def relinked(link: re.Match[str]) -> str:
        path, mark, fragment = _target(link).partition("#")
        if lesson_id := linked_lesson(path):
            listed = lesson_id in course.settings.published_ids
            address = addresses.lesson.format(quote(lesson_id)) if listed else None
        elif _GLOSSARY.fullmatch(path):
            address = f"{addresses.root}glossary.html" if course.glossary else None
        elif path == _HOME:
            address = f"{addresses.root}index.html"
        elif lesson and not _is_picture(link) and file_name(path) in lesson.downloads:
            address = addresses.root + quote(file_path(lesson, file_name(path)))
        else:
            return link[0]
        if address:
            return _retargeted(link, address + mark + fragment)
        return link["text"] if link["target"] else _retargeted(link, f"{addresses.root}index.html")

    return _LINK.sub(relinked, markdown)


def file_name(target: str) -> str:
    return str(PurePosixPath(normalized(unquote(target))))


def file_path(lesson: Lesson, name: str) -> str:
    """Where the site has a lesson's file."""
    return f"files/{lesson.id}/{name}"


def linked_lesson(path: str) -> str | None:
    match = _LESSON.fullmatch(path)
    return normalized(unquote(match["id"])) if match else None


def local_links(cell: Cell) -> Iterator[tuple[Place, str]]:
    """Each link to another file."""
    for link in _LINK.finditer(cell.source):
        path = _target(link).partition("#")[0]
        if path and not _is_picture(link) and not re.match(r"[\w+.-]+:|/", path):
            yield cell.place_at(link.start()), path


def lost_pictures(cell: Cell) -> Iterator[tuple[Place, str]]:
    """Each picture that the cell names and does not hold."""
    for link in _LINK.finditer(cell.source):
        if _is_local_picture(link) and _target(link) not in cell.images:
            yield cell.place_at(link.start()), _target(link)


def embeds(cell: Cell) -> Iterator[tuple[Place, str]]:
    """Each HTML element that the site would drop."""
    for found in _NOT_SHOWN.finditer(cell.source):
        if found["tag"]:
            yield cell.place_at(found.start()), found["tag"].lower()


def is_site_page(path: str) -> bool:
    """Whether a link is to the glossary or the home page."""
    return path == _HOME or bool(_GLOSSARY.fullmatch(path))


def _is_picture(link: re.Match[str]) -> bool:
    named = Path(link["reference"] or "").suffix.lower() in _IMAGE_TYPES
    return bool(link["image"]) or (link["tag"] or "").lower() == "img" or named


def _is_local_picture(link: re.Match[str]) -> bool:
    return _is_picture(link) and not re.match("https?:|data:|//", _target(link))


def _target(link: re.Match[str]) -> str:
    return next((link[group] for group in _TARGETS if link[group]), "").strip("<>")


def _retargeted(link: re.Match[str], target: str) -> str:
    start, end = link.span(next(group for group in _TARGETS if link[group]))
    return link.string[link.start() : start] + target + link.string[end : link.end()]
