"""The `looplab` command."""

import io
import sys
import threading
import time
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.text import Text
from typer.core import TyperGroup

from looplab.http.addresses import is_loopback
from looplab.tracing.text import counted
from looplab_site import authoring
from looplab_site.authoring.mutation import check_mutants
from looplab_site.console import console, errors, step
from looplab_site.course import Course, CourseError, bundled_lessons_folder, load_course
from looplab_site.course.folders import settings_in
from looplab_site.errors import BuildError
from looplab_site.grading.command import grade
from looplab_site.serve import DEFAULT_PORT, make_server
from looplab_site.site import build_site
from looplab_site.watch import rebuild_on_change
from practice_model.api import command as practice_model


class NewCommands(TyperGroup):
    """Reads `looplab new FOLDER` as `looplab new course FOLDER`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["course", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    help="Build, serve and extend a course on LLM agents that runs in the browser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
new = typer.Typer(
    cls=NewCommands,
    help="Start a course (`looplab new FOLDER`), or add a lesson to one.",
    no_args_is_help=True,
)
app.add_typer(new, name="new")

COURSE_HELP = "A folder with a course.toml. Default: this folder's course, else the bundled one."
CourseArgument = Annotated[Path | None, typer.Argument(help=COURSE_HELP, show_default=False)]
CourseOption = Annotated[Path, typer.Option("--course", help="The course's folder.")]
Out = Annotated[Path, typer.Option(help="The folder to write the site to.")]
Host = Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets others connect.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port. 0 picks a free one.")]
LOOPBACK = "127.0.0.1"


def course_folder(given: Path | None) -> Path:
    return given or (Path.cwd() if settings_in(Path.cwd()) else bundled_lessons_folder())


def build_course(folder: Path, out: Path) -> Course:
    started = time.monotonic()
    course = load_course(folder)
    for problem in build_site(course, out, step):
        errors.print(f"Warning: {problem}", style="yellow")
    lessons, seconds = counted(len(course.lessons), "lesson"), time.monotonic() - started
    console.print(f"Built {course.settings.title} ({lessons}) in {seconds:.1f} s: {out}")
    return course


@app.command()
def build(course: CourseArgument = None, out: Out = Path("dist")) -> None:
    """Write the course as a folder of static files, ready for any web server."""
    build_course(course_folder(course), out)


@app.command()
def serve(
    course: CourseArgument = None,
    out: Out = Path("dist"),
    host: Host = LOOPBACK,
    port: Port = DEFAULT_PORT,
    watch: Annotated[bool, typer.Option("--watch", help="Rebuild when a lesson changes.")] = False,
) -> None:
    """Build the course and serve it."""
    folder = course_folder(course)
    # Listening first reports a busy port before the wait for a build.
    with make_server(out, host, port) as server:
        built = build_course(folder, out)
        console.print(f"Serving at {server.url}", style="bold")
        if not is_loopback(server.host):
            console.print(
                "Anyone on this network can open it. Where the name does not work, use this "
                "computer's IP address in its place."
            )
        console.print("Press Ctrl+C to stop.")
        if not watch:
            server.serve_forever()
            return
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rebuild_on_change(built, out, lambda: build_course(folder, out))


@app.command()
def model(host: Host = LOOPBACK, port: Port = practice_model.DEFAULT_PORT) -> None:
    """Serve the practice model, a simulator, over HTTP at /v1."""
    practice_model.serve(host, port)


def show_report(report: authoring.LessonReport) -> None:
    verdict = Text("FAILED", "bold red") if report.problems else Text("ok    ", "green")
    console.print(verdict, f"{report.lesson_id}: {report.summary}")


@app.command()
def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[COURSE] [LESSON]...", help=f"{COURSE_HELP} Then lessons' ids."),
    ] = None,
    lint: Annotated[bool, typer.Option("--lint", help="Only run ruff on the code.")] = False,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Only try the checks on altered solutions.")
    ] = False,
) -> None:
    """Run the lessons, starters, solutions and known wrong answers, without a browser."""
    if lint and mutate:
        raise typer.BadParameter("Give --lint or --mutate, one at a time.")
    names = names or []
    given = Path(names.pop(0)) if names and settings_in(Path(names[0])) else None
    folder = course_folder(given)
    if lint:
        problems = authoring.lint_course(folder, only=names or None)
    elif mutate:
        problems = check_mutants(folder, only=names or None, on_lesson=show_report)
    else:
        problems = authoring.check_course(folder, only=names or None, on_lesson=show_report)
    for problem in problems:
        errors.print(str(problem))
    if problems:
        errors.print(f"{counted(len(problems), 'problem')}.", style="bold red")
        raise typer.Exit(1)
    console.print("No problems.", style="green")


app.command()(grade)


@new.command("course")
def new_course(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    start: Annotated[
        Literal["bundled", "core", "empty"], typer.Option(help="The lessons to start with.")
    ] = "bundled",
    title: Annotated[str | None, typer.Option(help="The course's title.")] = None,
) -> None:
    """Start a course folder."""
    console.print(f"Wrote {authoring.new_course(folder, start=start, title=title)}")
    console.print('In that folder, try `looplab new lesson "My lesson"` and `looplab serve`.')


@new.command("lesson")
def new_lesson(
    title: Annotated[str, typer.Argument(help="The lesson's title.")],
    after: Annotated[str | None, typer.Option(help="The id of the lesson before it.")] = None,
    ipynb: Annotated[bool, typer.Option("--ipynb", help="A notebook, not Markdown.")] = False,
    course: CourseOption = Path("."),
) -> None:
    """Add a lesson with a working exercise."""
    console.print(f"Wrote {authoring.new_lesson(course, title, after=after, notebook=ipynb)}")
    console.print("Edit it, then run `looplab check`.")


@new.command("copy")
def new_copy(
    lesson: Annotated[str, typer.Argument(help="A bundled lesson's id.")],
    course: CourseOption = Path("."),
) -> None:
    """Copy a bundled lesson into the course, so that you can edit it."""
    console.print(f"Wrote {authoring.copy_lesson(course, lesson)}")


def main() -> None:
    # A pipe on Windows has a legacy encoding, which lacks most of the world's letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="looplab")
    except (BuildError, CourseError) as error:
        errors.print(str(error))
        sys.exit(1)
