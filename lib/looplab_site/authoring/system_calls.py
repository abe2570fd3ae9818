"""Notices a lesson's system calls that work on the author's computer, but not in a browser."""

import os
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any
from unittest import mock

from looplab_site.cache import cache_folder
from looplab_site.files import LIB

_AUDITED = {
    "subprocess.Popen": "starts a program",
    "os.system": "starts a program",
    "os.fork": "starts a process",
    "thread": "starts a thread",
    "socket.getaddrinfo": "opens a network socket",
    "socket.connect": "opens a network socket",
}
_auditors: list[Callable[[str, tuple[Any, ...], FrameType], None]] = []


@contextmanager
def watching_system_calls(code: str) -> Iterator[list[tuple[str, int, str]]]:
    """Collects (file name, line, message) when a cell of `code` does what a browser cannot."""
    found: list[tuple[str, int, str]] = []

    def audit(event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        if event in _AUDITED and _called_by_lesson(caller):
            advice = " Use `pyfetch`." if event.startswith("socket") else ""
            message = f"This line {_AUDITED[event]}, which Python in a browser cannot do.{advice}"
        elif event == "open" and _is_authors_own(arguments[0], code):
            message = (
                f"This line opens `{arguments[0]}`, which is only on this computer. "
                "Put the file in the lesson's folder, and open it by its name there."
            )
        else:
            return
        for frame, line in traceback.walk_stack(caller):
            if frame.f_globals.get("__name__") == "__main__":
                found.append((frame.f_code.co_filename, line, message))
                break

    start = threading.Thread.start

    def audited_start(thread: threading.Thread) -> None:
        # Not every Python raises an audit event for a thread.
        audit("thread", (), sys._getframe(1))
        start(thread)

    _install_audit_hook()
    _auditors.append(audit)
    try:
        with mock.patch.object(threading.Thread, "start", audited_start):
            yield found
    finally:
        _auditors.remove(audit)


@cache
def _install_audit_hook() -> None:
    """Once, as a hook cannot be removed."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in _AUDITED:
            for audit in _auditors:
                audit(event, arguments, sys._getframe(1))

    sys.addaudithook(hook)


def _is_authors_own(path: object, code: str) -> bool:
    """Whether a file that the code names exists, outside the run's own folders and Python's."""
    if not isinstance(path, str | Path) or os.path.basename(path) not in code:
        return False
    shared = (Path.cwd(), tempfile.gettempdir(), sys.prefix, sys.base_prefix, LIB, cache_folder())
    inside = (Path(path).resolve().is_relative_to(Path(folder).resolve()) for folder in shared)
    return os.path.isfile(path) and not any(inside)


def _called_by_lesson(start: FrameType) -> bool:
    """And not by a library, which may have another way in a browser."""
    for frame, _ in traceback.walk_stack(start):
        module = str(frame.f_globals.get("__name__")).partition(".")[0]
        if module == "__main__" or frame.f_code.co_filename.startswith(os.getcwd() + os.sep):
            return True
        # Pyodide's event loop does an executor's work itself.
        if module == "asyncio" or module not in sys.stdlib_module_names:
            return False
    return False
