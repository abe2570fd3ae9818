"""Joins Looplab to JupyterLite's Pyodide kernel and, through a BroadcastChannel, to its page."""

import builtins
import getpass
import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import js
from IPython.core.getipython import get_ipython
from pyodide.ffi import create_proxy

from looplab import hosts, providers
from looplab.browser import network
from looplab.http import Request, Response
from looplab.notebook.hooks import CellHooks
from looplab.notebook.link import PageLink
from looplab.notebook.page import PageHost
from looplab.notebook.printing import Printer

_DATABASES = Path("/tmp/looplab-databases")  # in memory: SQLite corrupts files on /drive

_FIRST_LESSON_NEEDS = ("looplab.client.fetching", "looplab.exercises")


class BrowserHost(PageHost):
    origin = str(js.location.origin)
    printer: Printer | None = None

    async def fetch(self, request: Request) -> Response:
        return await network.fetch(request)

    def _publish(self, output_id: str, bundle: hosts.Bundle, *, update: bool) -> None:
        if self.printer:
            self.printer.flush()
        # The kernel's own conversion is slower, and turns None into undefined.
        data = js.JSON.parse(json.dumps(providers.redact_data(bundle)))
        super()._publish(output_id, data, update=update)


class _Kernel:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._hooks = CellHooks(shell)
        self._channel: Any = None
        self._channel_name = ""
        link = PageLink(lambda text: self._channel.postMessage(text))
        self._on_message = create_proxy(lambda event: link.receive(event.data))
        self._host = BrowserHost(shell, link, _DATABASES)
        hosts.install(self._host)
        # IPython's own hooks cannot wait for anything, so the kernel's entry point is wrapped.
        self._run, shell.kernel.run = shell.kernel.run, self.run

    async def run(self, code: str) -> Any:
        self._connect()
        printer = self._take_over_streams()
        await self._host.start_cell()
        self._shell.last_execution_result = None
        try:
            reply = await self._run(code)
        finally:
            self._hooks.end(self._shell.last_execution_result)
            printer.flush()
        await self._host.end_cell()
        if failure := self._shell._last_traceback:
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

    def _take_over_streams(self) -> Printer:
        """The kernel sets these anew before every cell."""
        kernel = sys.modules["pyodide_kernel"]
        printer = self._host.printer = Printer(kernel.stdout_stream.publish_stream_callback)
        for stream in (kernel.stdout_stream, kernel.stderr_stream):
            stream.publish_stream_callback = printer.write
        builtins.input = self._host.guard_input(self._shell.input)
        getpass.getpass = self._host.guard_input(self._shell.getpass)
        return printer


def install() -> None:
    shell: Any = get_ipython()
    _Kernel(shell)
    # This runs while the interface is still loading, so it is time that nobody waits for.
    for module in _FIRST_LESSON_NEEDS:
        import_module(module)
    plain_format = shell.display_formatter.format

    def format_without_keys(*arguments: Any, **options: Any) -> Any:
        data, metadata = plain_format(*arguments, **options)
        return providers.redact_data(data), metadata

    shell.display_formatter.format = format_without_keys
