"""Runs one student's notebooks from the top, and checks each answer where it stands."""

import base64
import time
from dataclasses import dataclass, field, replace

from looplab.exercises import attempt
from looplab_site.course import Lesson, marking_checks

from .marks import Status, Verdict, best
from .sandbox import Python, PythonEnded, Sandbox
from .scheme import answers, check_line
from .work import CodeCell, Notebook

_STATUSES: dict[str, Status] = {"passed": "passed", "not_yet": "not_started"}
_LONGEST_ADVICE = 2000
_MOST_RESTARTS = 3


@dataclass(frozen=True)
class Limits:
    """In seconds."""

    cell: float = 10

    @property
    def stuck(self) -> float:
        """For a check, and for a cell that Python cannot interrupt, such as one long sleep."""
        return self.cell * 2

    @property
    def lesson(self) -> float:
        return self.cell * 6


@dataclass
class LessonResult:
    verdicts: dict[str, Verdict]
    # Whether anything ran out of time or crashed, which a busy computer can also cause.
    strained: bool


@dataclass
class _Progress:
    attempts: dict[str, list[Verdict]]
    # The cells that ended Python, by position, with how. A new Python goes round them.
    fatal: dict[int, str] = field(default_factory=dict)
    position: int = -1
    strained: bool = False


class Replay:
    """Keeps one Python for all of a student's lessons, and starts another if that one ends."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox, self._limits = sandbox, limits
        self._python: Python | None = None

    async def aclose(self) -> None:
        if self._python:
            await self._python.close()
        self._python = None

    async def mark(self, lesson: Lesson, names: list[str], notebook: Notebook) -> LessonResult:
        progress = _Progress({name: [] for name in names})
        left = self._limits.lesson
        while left > 0 and len(progress.fatal) <= _MOST_RESTARTS:
            fresh = self._python is None
            python = self._python = self._python or await self._sandbox.start_python()
            started = time.monotonic()
            try:
                await self._run_all(python, lesson, notebook, progress, until=started + left)
                break
            except PythonEnded as ending:
                await self.aclose()
                left -= time.monotonic() - started
                progress.strained = True
                if progress.position >= 0:
                    progress.fatal[progress.position] = str(ending)
                # In a used Python, the cause may be something that an earlier lesson left behind.
                elif fresh:
                    advice = f"Loading the lesson's checks and files {ending}."
                    return LessonResult(dict.fromkeys(names, Verdict("stopped", advice)), True)
        verdicts = {name: self._verdict(name, notebook, progress) for name in names}
        if progress.strained:
            await self.aclose()
        return LessonResult(verdicts, progress.strained)

    def _verdict(self, name: str, notebook: Notebook, progress: _Progress) -> Verdict:
        if progress.attempts[name]:
            return best(progress.attempts[name])
        own = [cell for cell in notebook.cells if answers(cell, name)]
        if not own:
            return Verdict("missing", f'The notebook has no cell with `await check("{name}")`.')
        advice = f"The notebook had not got this far after {self._limits.lesson:g} seconds."
        if len(progress.fatal) > _MOST_RESTARTS:
            advice = f"Marking gave up after {len(progress.fatal)} cells had ended Python."
        return Verdict("stopped", advice, own[-1].source)

    async def _run_all(
        self, python: Python, lesson: Lesson, notebook: Notebook, progress: _Progress, until: float
    ) -> None:
        progress.position = -1
        data = {name: path.read_bytes() for name, path in lesson.files.items()}
        files = [(n, base64.b64encode(b).decode()) for n, b in {**notebook.files, **data}.items()]
        checks = marking_checks(lesson)
        await python.call("open_lesson", self._limits.lesson, checks=checks, files=files)
        checked = [[n for n in progress.attempts if answers(cell, n)] for cell in notebook.cells]
        last = max((position for position, names in enumerate(checked) if names), default=-1)
        earlier = ""
        for position, cell in enumerate(notebook.cells[: last + 1]):
            names, progress.position = checked[position], position
            if time.monotonic() > until:
                progress.strained = True
                return
            if not names and ("interactive" in cell.tags or not cell.source.strip()):
                continue
            if error := progress.fatal.get(position, ""):
                verdicts = [Verdict("stopped", f"The cell {error}.")] * len(names)
            else:
                error, verdicts = await self._run_cell(python, lesson, cell, names, progress)
            for name, verdict in zip(names, verdicts, strict=True):
                context = "" if verdict.status == "passed" else earlier
                progress.attempts[name].append(replace(verdict, code=cell.source, earlier=context))
            if error and not earlier and not cell.tags & {"raises", "raises-exception"}:
                earlier = f"An earlier cell, which starts `{_opening(cell)}`, {error}."

    async def _run_cell(
        self, python: Python, lesson: Lesson, cell: CodeCell, names: list[str], progress: _Progress
    ) -> tuple[str, list[Verdict]]:
        """Gives the cell's error, if any, and a verdict for each exercise that it checks."""
        stuck, seconds, source = self._limits.stuck, self._limits.cell, cell.source
        for name in names:
            source = check_line(name).sub("", source)
        ran = await python.call("run_cell", stuck, source=source, seconds=seconds, secret=False)
        if "so-far" in cell.tags:
            # It has a gap where a graded solution is withheld. One mistake must not cost twice.
            for whole in filter(None, (each.with_solutions for each in lesson.cells)):
                ran = await python.call(
                    "run_cell", stuck, source=whole, seconds=seconds, secret=True
                )
        error, timed_out = _text(ran.get("error", "")), bool(ran.get("timed_out"))
        progress.strained |= timed_out
        verdicts = []
        for name in names:
            started = time.monotonic()
            judged = await python.call("check", stuck, name=name)
            status = _STATUSES.get(str(judged.get("status")), "failed")
            advice = _text(judged.get("message", ""))
            if status != "passed" and error:
                status, advice = "stopped" if timed_out else "failed", f"The cell {error}."
            elif status == "failed" and time.monotonic() - started >= attempt.SECONDS:
                progress.strained = True
                status = "stopped" if "was still running after" in advice else status
            verdicts.append(Verdict(status, advice))
        return error, verdicts


def _opening(cell: CodeCell) -> str:
    return cell.source.strip().partition("\n")[0][:60].replace("`", "'")


def _text(value: object) -> str:
    return str(value)[:_LONGEST_ADVICE].encode(errors="replace").decode()
