"""Checks made of plain test code, as in nbgrader's test cells. The build writes the calls."""

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Sequence
from typing import Any

from looplab.exercises.attempt import Attempt
from looplab.exercises.registry import exercise
from looplab.exercises.verdicts import Mistake, as_code, expect_started

_UNFINISHED = "Put your code in place of `raise NotImplementedError()`."
_LONGEST_MESSAGE = 300


def register_tests(name: str, defined: Sequence[str], tests: Sequence[str]) -> None:
    """`defined` names the starter's functions and classes. Each of `tests` is a cell's code."""

    async def judge(attempt: Attempt) -> str:
        namespace = attempt.namespace

        async def tests_of_exercise() -> None:
            for number, source in enumerate(tests):
                await _execute(source, f"<test {number} of {name}>", namespace)

        # A test may rebind or delete the learner's names, and fail before it puts them back.
        before = dict(namespace)
        try:
            tests_of_exercise.__name__ = defined[0] if defined else "your answer"
            run = await attempt.run(tests_of_exercise, tolerant=True)
        finally:
            for added in namespace.keys() - before.keys():
                del namespace[added]
            namespace.update(before)
        expect_started(not isinstance(run.error, NotImplementedError), _UNFINISHED)
        if isinstance(run.error, AssertionError):
            raise Mistake(_failure(run.error, namespace))
        run.expect_clean()
        if tests:
            return "Your code passed the tests shown below."
        expect_started(not any(_has_stub(namespace.get(each)) for each in defined), _UNFINISHED)
        return "Your cell ran. This exercise has no tests here, so nothing has judged the answer."

    # A check counts as shipped by the module that registers it.
    judge.__module__ = sys._getframe(1).f_globals["__name__"]
    exercise(name)(judge)


async def _execute(source: str, filename: str, namespace: dict[str, Any]) -> None:
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    code = compile(source, filename, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    if inspect.iscoroutine(running := eval(code, namespace)):
        await running


def _failure(error: AssertionError, namespace: dict[str, Any]) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    frame, number = [pair for pair in frames if pair[0].f_globals is namespace][-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    said = str(error)[:_LONGEST_MESSAGE]
    return f"This test failed: {as_code(line)}" + (f"\n{said}" if said and said not in line else "")


def _has_stub(value: object) -> bool:
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = filter(inspect.isfunction, members)
    return any("NotImplementedError" in function.__code__.co_names for function in functions)
