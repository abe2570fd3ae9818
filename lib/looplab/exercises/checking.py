"""`check` and `needs`, the two lines of an exercise that a learner sees."""

import inspect
import sys
from collections.abc import Coroutine, Iterable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from looplab import hosts
from looplab.errors import NotYet
from looplab.exercises import crashes, registry
from looplab.exercises.attempt import Attempt, Run
from looplab.exercises.verdicts import Mistake, NotStarted

MIME_TYPE = "application/vnd.looplab.check+json"
_MOST_PRINTED = 2000

# For this Python only: after a reload the learner's functions are gone, whatever they passed.
solved: set[str] = set()


class Result(NamedTuple):
    status: Literal["passed", "failed", "not_yet"]
    message: str
    # The last run of the learner's code, if the check failed.
    run: Run | None = None


def use_checks(paths: Iterable[Path | str]) -> None:
    """Take checks from these files, and forget what was solved."""
    solved.clear()
    registry.load(paths)


def needs(name: str) -> None:
    """End this cell with "not yet" unless the exercise has passed its check."""
    if name not in solved:
        raise NotYet(
            f'This cell needs the exercise that ends with `check("{name}")`. '
            "Run that cell until it passes, then come back."
        )


def check(name: str) -> Coroutine[Any, Any, None]:
    """Try the learner's code for this exercise, and show what happened. Needs `await`."""
    if not isinstance(name, str):
        raise TypeError('check takes the name of an exercise in quotes, as in check("ask_llm").')
    # Taken here, since a coroutine that runs as a task has no frame of its caller.
    return _check(name, sys._getframe(1).f_globals)


async def _check(name: str, namespace: dict[str, Any]) -> None:
    _show(name, *await run_check(name, registry.find(name), namespace))


async def run_check(name: str, judge: registry.Check, namespace: dict[str, Any]) -> Result:
    """Runs one check on a notebook's variables, and records whether the exercise is solved."""
    attempt = Attempt(namespace)
    solved.discard(name)
    try:
        praise = judge(attempt)
        if inspect.isawaitable(praise):
            praise = await praise
    except NotStarted as nudge:
        return Result("not_yet", str(nudge))
    except Mistake as mistake:
        return Result("failed", str(mistake), attempt.last_run)
    except Exception as error:
        # An author needs the check's traceback. A learner could do nothing with it.
        if not registry.is_shipped(judge):
            raise
        return Result("failed", crashes.explain_surprise(error), attempt.last_run)
    solved.add(name)
    return Result("passed", praise or "Your code did the right thing in every run.")


def _show(name: str, status: str, message: str, run: Run | None) -> None:
    if run and run.printed:
        print(f"In the run that failed, your code printed:\n{run.printed[:_MOST_PRINTED]}")
    recording = run.recording if run and (run.sent or run.steps) else None
    result = {
        "version": 1,
        "exercise": name,
        "status": status,
        "message": message,
        "trace": recording.to_json() if recording else None,
    }
    text = f"{'Passed' if status == 'passed' else 'Not yet'}. {message}"
    if recording:
        text += f"\n\n{recording.to_text()}"
    hosts.current().show({MIME_TYPE: result, "text/plain": text})
