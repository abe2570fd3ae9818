"""Fetches the site's packages on their first import, and gives the kernel its `%pip`."""

import json
import sys
import time
from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from looplab.browser.package_downloads import Downloads
from looplab.notebook import upstream
from looplab.notebook.link import PageLink
from looplab.packages import connect_sdks
from looplab.packages.pyodide_lock import canonical_name

# The build writes this beside the library.
_INDEX = Path(__file__).parents[2] / "looplab_packages.json"
_PIP_MAGIC = "get_ipython().run_line_magic('pip', "


class SitePackages:
    """The last finder that Python asks for a module, or for a distribution's metadata."""

    def __init__(self, link: PageLink) -> None:
        self._downloads = Downloads(link)
        self._fetched: set[str] = set()

    @cached_property
    def index(self) -> dict[str, Any]:
        return dict(json.loads(_INDEX.read_bytes()))

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        owners = [key for key, each in self.index["packages"].items() if name in each["imports"]]
        return PathFinder.find_spec(name) if self._fetch(owners, name) else None

    def find_distributions(self, context: Any) -> Iterable[Any]:
        name = canonical_name(context.name or "")
        if name in self.index["packages"] and self._fetch([name], name):
            yield from PathFinder.find_distributions(context)

    def _fetch(self, distributions: list[str], wanted: str) -> bool:
        missing = [name for name in distributions if name not in self._fetched]
        for name in missing:
            self._downloads.install(self.index["packages"][name], wanted)
            self._fetched.add(name)
        return bool(missing)


class _Heartbeat:
    """A large import keeps Python busy for seconds, which the page would take for a stuck loop."""

    def __init__(self, link: PageLink) -> None:
        self._link = link
        self._due = 0.0

    def find_spec(self, *_: Any) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 1
            self._link.post("pong")


def install(shell: Any, link: PageLink) -> None:
    site_packages = SitePackages(link)
    sys.meta_path.append(site_packages)
    connect_sdks()
    sys.meta_path.insert(0, _Heartbeat(link))
    run_in_shell = shell.system

    async def run_pip(line: str) -> None:
        installer = import_module("looplab.browser.installer")
        await installer.run(shell.var_expand(line, depth=1), site_packages.index)

    def system(command: str) -> Any:
        import_module("looplab.packages.pip_command").refuse_shell_pip(command)
        return run_in_shell(command)

    def await_pip(lines: list[str]) -> list[str]:
        """IPython has made `%pip` a call, but a magic cannot wait for a download."""
        return [line.replace(_PIP_MAGIC, "await get_ipython().run_pip(") for line in lines]

    shell.run_pip, shell.system = run_pip, system
    upstream.disable_pip_magic(shell)
    shell.input_transformers_post.append(await_pip)
