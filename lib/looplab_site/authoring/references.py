"""Finds what a lesson refers to that the site would not have."""

from collections.abc import Collection, Iterator

from looplab_site.course import Cell, Lesson, Problem
from looplab_site.course.problems import did_you_mean
from looplab_site.course.prose import (
    embeds,
    file_name,
    is_site_page,
    linked_lesson,
    local_links,
    lost_pictures,
)

from .site_limits import unavailable


def missing_from_site(
    lesson: Lesson, lesson_ids: Collection[str], packages: Collection[str] = ()
) -> Iterator[Problem]:
    for cell in lesson.written_cells:
        if cell.kind == "markdown":
            yield from broken_links(cell, lesson_ids, lesson.downloads)
    yield from unavailable(lesson, packages)


def broken_links(
    cell: Cell, lesson_ids: Collection[str], downloads: Collection[str] = ()
) -> Iterator[Problem]:
    for down, path in local_links(cell.source):
        lesson_id = linked_lesson(path)
        if lesson_id and lesson_id not in lesson_ids:
            hint = did_you_mean(lesson_id, lesson_ids)
            yield Problem(cell.place.down(down), f"There is no lesson `{lesson_id}`.{hint}")
        elif not lesson_id and not is_site_page(path) and file_name(path) not in downloads:
            yield Problem(
                cell.place.down(down),
                f"`{path}` is not published. Link to a file in the lesson's folder, "
                "`../ID/lesson.md`, `../glossary.md` or a whole web address.",
            )
    for down, target in lost_pictures(cell):
        message = f"There is no picture `{target}` (PNG, JPEG, GIF, WebP or SVG) beside this file."
        yield Problem(cell.place.down(down), message)
    for down, tag in embeds(cell.source):
        advice = "Save it as a picture" if tag == "svg" else "Link to what it holds"
        yield Problem(cell.place.down(down), f"The site does not show `<{tag}>`. {advice} instead.")
