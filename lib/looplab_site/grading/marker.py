"""Runs one student's cells and their checks, in Pyodide. `sandbox.py` sends the requests."""

import ast
import asyncio
import base64
import io
import json
import linecache
import os
import sys
import tempfile
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from pyodide.code import eval_code_async

from looplab import hosts
from looplab.errors import Stopped
from looplab.exercises import checking, crashes, registry
from looplab.hosts.headless import HeadlessHost
from looplab.providers import settings
from looplab.runtime import cell, deadline

_LONGEST_ERROR = 200
_SHELL: Any = get_ipython()
# There is no network. The rest of a cell with `%pip` still runs, on the packages of the course.
_SHELL.run_pip = lambda line: asyncio.sleep(0)


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Marker:
    def __init__(self) -> None:
        self._checks: list[dict[str, registry.Check]] = []
        self._folder = Path.cwd()
        self._cells = 0

    async def answer(self, request: str) -> str:
        method, arguments = json.loads(request)
        with redirect_stdout(_Discard()), redirect_stderr(_Discard()):
            return json.dumps(await getattr(self, method)(**arguments))

    async def open_lesson(self, checks: list[str], files: list[tuple[str, str]]) -> None:
        """Forgets the last lesson, as a new tab would."""
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).startswith(f"{self._folder}/"):
                del sys.modules[name]
        _SHELL.reset(new_session=False)
        settings.choose(None)
        # With no answers, a question to the learner ends its cell.
        hosts.install(HeadlessHost(answers=[]))
        self._folder = Path(tempfile.mkdtemp())
        os.chdir(self._folder)
        sys.path_importer_cache.clear()
        for name, content in files:
            with suppress(OSError, ValueError):  # a path that the student's browser could not hold
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(base64.b64decode(content))
        checking.use_checks([])
        self._checks = [_registered_by(source) for source in checks]
        # For the student's own calls of `check`, on exercises that are not marked.
        registry.registered.update(self._checks[0] if self._checks else {})

    async def run_cell(self, source: str, seconds: float, secret: bool) -> dict[str, Any]:
        self._cells += 1
        filename, namespace = f"<cell {self._cells}>", _SHELL.user_ns
        try:
            with cell.running(source, filename, namespace), deadline.deadline(seconds):
                code = source if _is_python(source) else _SHELL.transform_cell(source)
                if not secret:  # advice quotes lines from here
                    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
                await eval_code_async(code, namespace, filename=filename, return_mode="none")
        except deadline.OutOfTime:
            return {"error": f"was still running after {seconds:g} seconds", "timed_out": True}
        except Stopped:
            return {"error": "waited for a person to answer"}
        except BaseException as error:
            return {"error": _describe(error, filename)}
        return {}

    async def check(self, name: str) -> dict[str, Any]:
        """Runs each module's check until one fails. The notebook's own `check` has no say."""
        judges = [checks[name] for checks in self._checks if name in checks]
        verdict = {"status": "failed", "message": f"The course has no check for `{name}`."}
        for position, judge in enumerate(judges):
            further = await _judged(name, judge)
            if position == 0 or further["status"] != "passed":
                verdict = further
            if further["status"] != "passed":
                if position:
                    # It passed in the student's browser, so the cells that need it ran there.
                    checking.solved.add(name)
                    verdict = {
                        "status": "failed",
                        "message": f"Further check: {verdict['message']}",
                    }
                break
        return verdict


def _registered_by(source: str) -> dict[str, registry.Check]:
    exec(compile(source, "<checks>", "exec"), {"__name__": "checks"})
    found = dict(registry.registered)
    registry.registered.clear()
    return found


async def _judged(name: str, judge: registry.Check) -> dict[str, Any]:
    try:
        with hosts.using(HeadlessHost(answers=[])):
            status, message, _ = await checking.run_check(name, judge, _SHELL.user_ns)
    except Exception as error:
        return {"status": "failed", "message": crashes.explain_surprise(error)}
    except BaseException as error:
        return {"status": "failed", "message": f"The check {_describe(error, '')}."}
    return {"status": status, "message": message}


def _is_python(source: str) -> bool:
    """IPython takes milliseconds to look for magics, which most cells are without."""
    try:
        compile(source, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


def _describe(error: BaseException, filename: str) -> str:
    lines = [
        n for f, n in traceback.walk_tb(error.__traceback__) if f.f_code.co_filename == filename
    ]
    said = str(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        lines, said = [error.lineno or 1], error.msg
    said = f"{type(error).__name__}: {said}".removesuffix(": ")[:_LONGEST_ERROR].replace("`", "'")
    return f"stopped{f' at line {lines[0]}' if lines else ''} with `{said}`"


answer = Marker().answer
