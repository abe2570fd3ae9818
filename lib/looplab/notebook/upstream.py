"""Every use of a private part of IPython or of JupyterLite's kernel, with its reason.

tests/looplab/notebook/test_upstream.py runs each against the pinned kernel. The one other use
of private parts is browser/installer.py, which implements micropip's `CompatibilityLayer`.
"""

from collections.abc import Awaitable, Callable
from typing import Any

Run = Callable[[str], Awaitable[dict[str, Any]]]


def replace_run(shell: Any, run: Run) -> Run:
    """Makes `run` the kernel's entry point, and returns the previous one.

    A cell must wait for the page's settings, and IPython's `pre_run_cell` hook cannot wait.
    """
    previous: Run = shell.kernel.run
    shell.kernel.run = run
    return previous


def pending_error(shell: Any) -> dict[str, Any] | None:
    """The error that the kernel will report. Its reply misses one set after the cell has ended."""
    error: dict[str, Any] | None = shell._last_traceback
    return error


def report_error(shell: Any, error: BaseException, line: str) -> None:
    """Fails the cell with one line. The public `showtraceback` always prints the frames too."""
    shell._showtraceback(type(error), error, [line])


def disable_pip_magic(shell: Any) -> None:
    """JupyterLite's own `%pip` fails with a traceback, or in silence, and has no switch."""
    shell.kernel.lite_transform_manager.line_transforms.clear()
