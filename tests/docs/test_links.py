"""Every relative link in the documentation leads to a file, and to a heading if it names one."""

import re
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.docs.pages import PAGES, name_of, tokens


def anchors(page):
    """The ids that GitHub gives the page's headings."""
    found = []
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            found.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    repeats = [f"{name}-{n}" for name in found for n in range(1, found.count(name))]
    return found + repeats


def resolves(link, page):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    if url.fragment and target.suffix == ".md" and target.exists():
        return unquote(url.fragment) in anchors(target)
    return target.exists()


def broken_links(page):
    links = (token.attrGet("href") or token.attrGet("src") for token in tokens(page))
    return [link for link in links if link and not resolves(link, page)]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_resolve(page):
    assert broken_links(page) == []


def test_missing_files_pictures_and_headings_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `course.toml` file\n"
        "[a](#the-coursetoml-file) [b](gone.md) ![c](gone.png) [d](page.md#gone) `[e](code.md)`"
    )
    assert broken_links(page) == ["gone.md", "gone.png", "page.md#gone"]
