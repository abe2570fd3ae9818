"""Desktop Jupyter: outputs as plain text, and questions through `input()`."""

import sys
from typing import Any

from looplab import hosts
from looplab.hosts.terminal import TerminalHost
from looplab.notebook.hooks import CellHooks
from looplab.notebook.outputs import ShellOutputs
from looplab.packages import connect_sdks


class DesktopHost(ShellOutputs, TerminalHost):
    # A notebook saves what it prints.
    hides_key = True


def install() -> None:
    """Does nothing unless the import comes from a cell of a running Jupyter kernel."""
    shell: Any = getattr(sys.modules["IPython"], "get_ipython", lambda: None)()
    if getattr(shell, "kernel", None) is None:
        return
    hosts.install(DesktopHost(shell))
    connect_sdks()
    # The cell that imports looplab has started already, so no hook will announce it.
    CellHooks(shell).begin(shell.user_ns.get("In", [""])[-1])
