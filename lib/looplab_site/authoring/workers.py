"""Runs a job on each lesson in a process of its own, so that no lesson can hang the command.

The command starts a supervisor, which imports the job once and forks a worker for each lesson.
"""

import math
import multiprocessing
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, TypeVar

from looplab_site.course import Lesson, Place, Problem
from looplab_site.errors import BuildError
from looplab_site.files import LIB

Result = TypeVar("Result")

CELL_SECONDS = 30.0
# Forking saves each lesson a second of imports. It is unsafe on macOS, and Windows lacks it.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"

_MOST_WORKERS = min(8, os.cpu_count() or 1)
_POLL_SECONDS = 0.25
_SUPERVISOR = f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as m; m._supervise()"
# Set only in a worker.
_to_supervisor: Connection | None = None


def each_lesson(
    job: Callable[[Lesson], Result], lessons: Sequence[Lesson], seconds: float = CELL_SECONDS
) -> Iterator[tuple[Lesson, Result | Problem]]:
    """Results in order, or a Problem where Python ends or one cell takes over `seconds`.

    `job` is a module-level function, and never returns None.
    """
    if not lessons:
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-c", _SUPERVISOR, LIB],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # The same lesson must give the same output, sets included.
        env={**os.environ, "PYTHONHASHSEED": "0"},
    ) as supervisor:
        assert supervisor.stdin and supervisor.stdout and supervisor.stderr
        try:
            pickle.dump((START_METHOD, job, lessons, seconds), supervisor.stdin)
            supervisor.stdin.close()
            for lesson in lessons:
                while (result := pickle.load(supervisor.stdout)) is None:
                    pass
                yield lesson, result
        except (BrokenPipeError, EOFError) as error:
            said = supervisor.stderr.read().decode(errors="replace")
            raise BuildError(f"Could not run the lessons.\n\n{said}".strip()) from error


def report_place(place: Place) -> None:
    """In a worker, starts the clock for the cell at `place`."""
    if _to_supervisor:
        _to_supervisor.send(place)


def _supervise() -> None:
    method, job, lessons, seconds = pickle.load(sys.stdin.buffer)
    multiprocessing.set_start_method(method)
    waiting, started = deque(lessons), deque[_Worker]()
    with tempfile.TemporaryDirectory(prefix="looplab-", ignore_cleanup_errors=True) as scratch:
        try:
            while waiting or started:
                running = [worker for worker in started if worker.result is None]
                while waiting and len(running) < _MOST_WORKERS:
                    running.append(_Worker(job, waiting.popleft(), seconds, scratch))
                    started.append(running[-1])
                # None is sent too: writing fails once the command has ended, however it ended.
                pickle.dump(started[0].result, sys.stdout.buffer)
                sys.stdout.buffer.flush()
                if started[0].result is not None:
                    started.popleft()
                    continue
                wait([worker.pipe for worker in running], _POLL_SECONDS)
                for worker in running:
                    worker.poll()
        finally:
            for worker in started:
                worker.stop()


class _Worker:
    def __init__(self, job: Callable[..., Any], lesson: Lesson, seconds: float, scratch: str):
        self.result: object = None
        self._seconds, self._place = seconds, Place(lesson.file)
        # Start-up is not the lesson's time, so the clock runs from its first cell.
        self._deadline = math.inf
        self._log = Path(tempfile.mkdtemp(dir=scratch), "log")
        self._log.touch()
        self.pipe, theirs = multiprocessing.Pipe(duplex=False)
        self._process = multiprocessing.Process(target=_work, args=(job, lesson, theirs, self._log))
        self._process.start()
        theirs.close()

    def poll(self) -> None:
        """Takes in the worker's next message, and sets `result` once there is one."""
        if self.pipe.poll():
            try:
                message = self.pipe.recv()
            except EOFError:
                self._process.join(self._seconds)
                said = self._log.read_text("utf-8", "replace").strip()[-1500:]
                ending = f"Python ended here, with status {self._process.exitcode}. {said}"
                message = Problem(self._place, ending.strip())
            if isinstance(message, Place):
                self._place, self._deadline = message, time.monotonic() + self._seconds
            else:
                self.result = message
        elif time.monotonic() > self._deadline:
            late = f"This cell was still running after {self._seconds:g} seconds."
            self.result = Problem(self._place, late)
        if self.result is not None:
            self.stop()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()


def _work(job: Callable[[Lesson], object], lesson: Lesson, pipe: Connection, log: Path) -> None:
    global _to_supervisor
    _to_supervisor = pipe
    tempfile.tempdir = os.environ["TMPDIR"] = str(log.parent)
    with log.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    pipe.send(job(lesson))
