"""Joins Looplab to JupyterLite's Pyodide kernel and, through a BroadcastChannel, to its page."""

import builtins
import getpass
import json
from importlib import import_module
from pathlib import Path
from typing import Any

import js
from IPython.core.formatters import DisplayFormatter
from IPython.core.getipython import get_ipython
from pyodide.ffi import can_run_sync, create_proxy

from looplab import hosts, providers
from looplab.browser import network, packages, page_calls
from looplab.http import Request, Response
from looplab.notebook import upstream
from looplab.notebook.hooks import CellHooks
from looplab.notebook.link import PageLink
from looplab.notebook.mirror import FileMirror
from looplab.notebook.page import PageHost
from looplab.notebook.printing import Printer

_FILES = Path("/drive")
_DATABASES = Path("/tmp/looplab-databases")

_FIRST_LESSON_NEEDS = ("looplab.client.fetching", "looplab.exercises")


class BrowserHost(PageHost):
    origin = str(js.location.origin)
    printer = Printer()

    async def fetch(self, request: Request) -> Response:
        return await network.fetch(request)

    def can_block(self) -> bool:
        return bool(can_run_sync())

    def _publish(self, output_id: str, bundle: hosts.Bundle, *, update: bool) -> None:
        self.printer.flush()
        # The kernel's own conversion is slower, and turns None into undefined.
        data = js.JSON.parse(json.dumps(providers.redact_data(bundle)))
        super()._publish(output_id, data, update=update)


class _RedactingFormatter(DisplayFormatter):
    def format(self, *arguments: Any, **options: Any) -> Any:
        data, metadata = super().format(*arguments, **options)  # type: ignore[no-untyped-call]
        return providers.redact_data(data), metadata


class _Kernel:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._hooks = CellHooks(shell)
        self._channel: Any = None
        self._channel_name = ""
        link = PageLink(lambda text: self._channel and self._channel.postMessage(text))
        self._on_message = create_proxy(lambda event: link.receive(event.data))
        self._watcher = js.looplabFileWatcher
        self._host = BrowserHost(shell, link, FileMirror(_FILES, _DATABASES, self._watcher, link))
        hosts.install(self._host)
        packages.install(shell, link)
        page_calls.listen(shell)
        self._run = upstream.replace_run(shell, self.run)

    async def run(self, code: str) -> Any:
        self._connect()
        printer = self._host.printer
        printer.start_cell()
        # The kernel sets these anew before every cell.
        builtins.input = self._host.guard_input(self._shell.input)
        getpass.getpass = self._host.guard_input(self._shell.getpass)
        await self._host.start_cell()
        self._shell.last_execution_result = None
        try:
            reply = await self._run(code)
            # This draws matplotlib's figures. The kernel leaves it out after a cell with `await`.
            self._shell.events.trigger("post_execute")
        finally:
            self._hooks.end(self._shell.last_execution_result)
            printer.flush()
        await self._host.end_cell()
        if failure := upstream.pending_error(self._shell):
            reply.update(providers.redact_data(failure), status="error")
        return reply

    def _connect(self) -> None:
        # The sender's id is random and known only to this kernel's page, so tabs never cross.
        name = f"looplab-kernel:{self._shell.kernel.get_parent()['header']['session']}"
        if name != self._channel_name:
            if self._channel is not None:
                self._channel.close()
            self._channel_name, self._channel = name, js.BroadcastChannel.new(name)
            self._channel.onmessage = self._on_message
            self._watcher.channel = self._channel


def install() -> None:
    shell: Any = get_ipython()
    _Kernel(shell)
    shell.display_formatter = _RedactingFormatter(parent=shell)
    # This runs while the interface is still loading, so it is time that nobody waits for.
    for module in _FIRST_LESSON_NEEDS:
        import_module(module)
