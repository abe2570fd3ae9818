"""Writes the pages."""

from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from looplab.tracing.text import counted
from looplab_site.course import Course, Lesson, Problem, bundled_lessons_folder
from looplab_site.course.notebook import notebook_url, page_url
from looplab_site.course.prose import IN_ROOT_PAGE, for_page, read_glossary
from looplab_site.files import write_files

from .home import featured_run
from .markup import Prose, sanitised
from .outputs import Outputs
from .reading import reading_page
from .saved import saved_outputs

_TEMPLATES = Path(__file__).parent / "templates"


def write_pages(
    course: Course,
    out_dir: Path,
    cache_dir: Path | None = None,
    on_lesson: Callable[[Lesson], None] | None = None,
) -> list[Problem]:
    """Returns a warning for each lesson that failed, whose page has outputs up to that cell."""
    templates = _environment(course)
    with TemporaryDirectory() as scratch:
        saved = saved_outputs(course, cache_dir or Path(scratch), on_lesson)
    shown = Outputs(out_dir)

    def write(path: str, template: str, script: str = "page", **values: Any) -> None:
        root = "../" * path.count("/") or "./"
        html = templates.get_template(template).render(root=root, script=script, **values)
        write_files({path: html.encode(errors="replace")}, out_dir)

    write("icon.svg", "icon.svg")
    write("index.html", "home.html", "home", featured=featured_run(course, saved, shown))
    write("check.html", "check.html", "check")
    for lesson in course.published:
        values = reading_page(course, lesson, saved[lesson.id], shown)
        write(f"read/{lesson.id}.html", "lesson.html", "read", **values)
    if course.glossary:
        prose, glossary = Prose(), read_glossary(course.glossary)
        html = prose.render(for_page(glossary.source, glossary, course, IN_ROOT_PAGE))
        title = prose.title or "Glossary"
        write("glossary.html", "glossary.html", html=html, title=title, sections=prose.sections)
    return [problem for lesson in course.published if (problem := saved[lesson.id].problem)]


def _environment(course: Course) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.globals.update(
        course=course,
        page_url=page_url,
        notebook_url=notebook_url,
        count=counted,
        duration=_duration,
        written_in=_written_in,
    )
    environment.filters.update(sanitised=sanitised, lesson=course.lesson)
    return environment


def _written_in(lesson: Lesson) -> str:
    """A bundled lesson is in English, whatever the course's language."""
    return "en" if lesson.folder.parent == bundled_lessons_folder() else lesson.language


def _duration(lessons: Iterable[Lesson]) -> str:
    minutes = sum(lesson.minutes for lesson in lessons)
    return f"{minutes} min" if minutes < 120 else f"about {round(minutes / 30) / 2:g} hours"
