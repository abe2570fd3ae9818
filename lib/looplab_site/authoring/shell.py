"""IPython for a lesson's run, so that magics, `display` and plots behave as in the notebook."""

import base64
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from looplab.hosts import Bundle

from .results import RESULT, STREAM

_DISPLAY_ID = "display_id"


class _Stream(io.TextIOBase):
    def __init__(self, name: str, outputs: list[Bundle]) -> None:
        self._name = name
        self._outputs = outputs

    def write(self, text: str) -> int:
        if self._outputs and self._outputs[-1].get(STREAM) == self._name:
            self._outputs[-1]["text/plain"] += text
        elif text:
            self._outputs.append({STREAM: self._name, "text/plain": text})
        return len(text)


class _Publisher(DisplayPublisher):
    outputs: list[Bundle]

    def publish(self, data: Bundle, *more: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get(_DISPLAY_ID)
        bundle = _as_json(data) | ({_DISPLAY_ID: name} if name else {})
        if not options.get("update"):
            self.outputs.append(bundle)
        elif name:
            self.outputs[:] = [bundle if o.get(_DISPLAY_ID) == name else o for o in self.outputs]

    def clear_output(self, wait: bool = False) -> None:
        # Emptied and not removed, since a trace is updated by its place in the list.
        self.outputs[:] = [{"text/plain": ""} for _ in self.outputs]


class Shell(InteractiveShell):
    """There is one for the process, as matplotlib joins itself to the first that it meets."""

    display_pub: _Publisher
    display_formatter: Any
    displayhook: Any
    # What a magic caught and would have shown as a traceback.
    caught: BaseException | None = None

    def init_sys_modules(self) -> None:
        """IPython would replace `__main__`."""

    def init_virtualenv(self) -> None:
        """IPython would add the packages of whichever environment is active."""

    def enable_gui(self, gui: object = None) -> None:
        """`%matplotlib inline` asks for an event loop that it does not need."""

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        self.caught = sys.exc_info()[1]

    def show_result(self, value: object, source: str) -> None:
        if value is None or self.displayhook.semicolon_at_end_of_expression(source):
            return
        data, _ = self.display_formatter.format(value)
        if data:
            self.display_pub.outputs.append({**_as_json(data), RESULT: True})


def _as_json(data: Bundle) -> Bundle:
    encoded = {k: base64.b64encode(v).decode() for k, v in data.items() if isinstance(v, bytes)}
    return {"text/plain": "", **data, **encoded}


@cache
def _shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    with TemporaryDirectory() as profile:
        shell = Shell(  # type: ignore[no-untyped-call]
            config=config, ipython_dir=profile, display_pub_class=_Publisher, display_page=True
        )
    # It must not change the author's own Python. `references` judges what the site has.
    shell.register_magic_function(lambda line: None, magic_name="pip")
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    return shell


@contextmanager
def ipython(module: ModuleType, outputs: list[Bundle]) -> Iterator[Shell]:
    """Brackets a cell that runs in `module`, and whose outputs go to `outputs`."""
    shell, outer = _shell(), InteractiveShell._instance
    shell.user_module, shell.user_ns = module, vars(module)
    shell.display_pub.outputs, shell.caught = outputs, None
    # `get_ipython()` finds it only meanwhile: the caller may be a notebook, or must not seem one.
    InteractiveShell._instance = shell  # type: ignore[assignment]
    try:
        with (
            shell.builtin_trap,
            redirect_stdout(_Stream("stdout", outputs)),
            redirect_stderr(_Stream("stderr", outputs)),
        ):
            yield shell
            shell.events.trigger("post_execute")  # Shows the figures that are still open.
    finally:
        InteractiveShell._instance = outer
