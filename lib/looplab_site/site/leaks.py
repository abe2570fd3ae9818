"""Refuses to publish something that looks like an API key."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from looplab.providers.keys import find_keys
from looplab_site.course import Course, Place
from looplab_site.errors import BuildError
from looplab_site.files import SiteFiles, content

ADVICE = (
    "Everyone who opens the site could read it, so nothing was published. Remove it, and revoke "
    "it if it is real. For an example, write something like `sk-your-key-here`."
)


def refuse_keys(files: SiteFiles, course: Course) -> None:
    for name, source in files.items():
        for key in find_keys(_as_read(content(source))):
            where = next(_places(key, course), f"{name} (in what a cell prints)")
            raise BuildError(f"{where}: `{key[:6]}...` looks like an API key. {ADVICE}")


def _as_read(data: bytes) -> str:
    """The text without JSON's and HTML's escapes, which would hide a quote or a line break."""
    text = re.sub(r"\\+[nrt]", "\n", data.decode(errors="replace"))
    return html.unescape(re.sub(r'\\+"', '"', text))


def _places(key: str, course: Course) -> Iterator[str]:
    sources: list[Path | None] = [course.settings.file, course.glossary]
    for lesson in course.published:
        sources += [lesson.file, lesson.checks, *lesson.files.values(), *lesson.downloads.values()]
    for path in filter(None, sources):
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            if key.encode() in line:
                yield str(Place(path, number))
