"""`looplab grade`."""

import itertools
import os
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from looplab.tracing.text import counted
from looplab_site.bundles import build_bundles
from looplab_site.console import console
from looplab_site.course import load_course
from looplab_site.errors import BuildError

from .marks import Row, number
from .results import prepare, write_results
from .scheme import scheme_for
from .students import gather_students
from .uploads import open_uploads

# Each student's Python takes about 300 MB.
_MOST_JOBS = 4


def grade(
    course: Annotated[Path, typer.Argument(help="A folder with a course.toml.")],
    submissions: Annotated[
        Path, typer.Argument(help="A folder or a zip of hand-in files, backups and notebooks.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write the results to.")] = Path("marks"),
    lesson: Annotated[
        list[str] | None, typer.Option(help="Mark only this lesson. May be repeated.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many students to mark at once.")] = min(
        os.cpu_count() or 1, _MOST_JOBS
    ),
    seconds: Annotated[float, typer.Option(min=1, help="The time limit for one cell.")] = 10,
    sandbox: Annotated[bool, typer.Option(help="Use Chromium's process sandbox.")] = True,
) -> None:
    """Run students' code against the checks, and write marks, a report and feedback."""
    if not find_spec("playwright"):
        raise BuildError(
            "Marking needs Playwright, which is not installed. Install Looplab again with its "
            "`grade` extra, or run `pip install playwright` in its environment."
        )
    # Playwright is an extra, so the other commands must load without it.
    from .marking import Options, mark_class
    from .replay import Limits

    started = time.monotonic()
    scheme = scheme_for(load_course(course, only=list(dict.fromkeys(lesson)) if lesson else None))
    if out.resolve() == submissions.resolve():
        raise BuildError("The results need a folder of their own. Give --out another one.")
    with open_uploads(submissions, leaving_out=out) as uploads:
        students = gather_students(uploads, scheme, from_zip=not submissions.is_dir())
    if not students:
        raise BuildError(f"There are no files in {submissions}.")
    prepare(out)
    if sandbox and hasattr(os, "geteuid") and os.geteuid() == 0:
        console.print("Chromium has no process sandbox for root. Mark as an ordinary user.")
        sandbox = False
    console.print(
        f"Marking {counted(len(students), 'student')} on "
        f"{counted(len(scheme.questions), 'exercise')}..."
    )
    done = itertools.count(1)

    def show(row: Row) -> None:
        total = row.total(scheme)
        mark = "no mark" if total is None else f"{number(total)} of {number(scheme.points)}"
        see = " (see notes)" if row.notes else ""
        console.print(f"[{next(done)}/{len(students)}] {row.student.name}: {mark}{see}")

    options = Options(jobs, Limits(seconds), confined=sandbox)
    rows, warnings = mark_class(scheme, students, build_bundles(), options, show)
    if kept := write_results(out, scheme, rows, warnings):
        console.print(f"The earlier marks.csv is now {kept}.")
    for warning in warnings:
        console.print(f"Warning: {warning}", style="yellow")
    if noted := sum(1 for row in rows if row.notes):
        console.print(f"Read the notes on {counted(noted, 'row')} before you use the marks.")
    took = time.monotonic() - started
    console.print(f"Wrote marks.csv, report.html and feedback/ in {took:.0f} s: {out}")
