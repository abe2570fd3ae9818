"""`%pip`: micropip chooses the packages, from Pyodide's distribution or else from PyPI.

This file does the downloading, so that there is progress to see and a failure can be explained.
Nothing is installed until everything has arrived.
"""

import hashlib
import importlib
import json
import re
from importlib import metadata
from typing import Any
from urllib.parse import urljoin, urlsplit

import looplab_packs
import micropip
from micropip._compat import compatibility_layer
from pyodide._package_loader import get_install_dir
from pyodide.ffi import JsException, to_js

from looplab import hosts
from looplab.http import NetworkError, Request, Response
from looplab.packages import pip_command, pyodide_lock
from looplab.packages.pip_command import Command, PipError
from looplab.packages.status_line import StatusLine, megabytes

_SILENCE_SECONDS = 30


async def run(line: str, site_index: dict[str, Any]) -> None:
    command = pip_command.parse(line)
    if command.action == "list":
        versions = {name: each["version"] for name, each in site_index["packages"].items()}
        versions |= {
            pyodide_lock.canonical_name(d.name): d.version for d in metadata.distributions()
        }
        print("\n".join(f"{name} {version}" for name, version in sorted(versions.items())))
        return
    installation = _Installation(command)
    result = f"Did not install {installation.wanted}."
    try:
        result = await installation.run(looplab_packs.urlOf(site_index["lock"]))
    finally:
        installation.end(result)


class _Installation:
    """Has the methods of micropip's `CompatibilityLayer`, through which it does all its I/O."""

    to_js = staticmethod(to_js)
    loadedPackages = compatibility_layer.loadedPackages

    def __init__(self, command: Command) -> None:
        self.wanted = ", ".join(command.requirements)
        self.lockfile_packages: dict[str, pyodide_lock.Entry] = {}
        self._command = command
        self._distribution = ""
        self._archives: list[tuple[Any, str, str, dict[str, str]]] = []
        self._received = 0
        self._ended = False
        self._line = StatusLine(f"Looking for {self.wanted}…")

    async def run(self, lock_url: str) -> str:
        lock = json.loads(await self.fetch_bytes(lock_url, {}))
        self.lockfile_packages, self._distribution = lock["packages"], lock["url"]
        command = self._command
        try:
            await micropip.PackageManager(self).install(
                command.requirements,
                deps=command.deps,
                pre=command.pre,
                index_urls=command.index_url,
            )
            for archive in self._archives:
                self._line.show(f"Installing {_name_and_version(archive[1])}…")
                await compatibility_layer.install(*archive)
        except (ValueError, RuntimeError, OSError, JsException) as error:
            raise _explained(error) from None
        importlib.invalidate_caches()
        if not self._archives:
            return f"Installed already: {self.wanted}."
        names = ", ".join(sorted(_name_and_version(archive[1]) for archive in self._archives))
        return f"Installed {names} ({megabytes(self._received)}), until Python restarts."

    def end(self, text: str) -> None:
        self._ended = True
        self._line.show(text)

    async def fetch_string_and_headers(
        self, url: str, options: dict[str, Any]
    ) -> tuple[str, dict[str, str]]:
        response = await self._get(url, options.get("headers", {}))
        response.raise_for_status()  # micropip then reports that there is no such package
        return await response.string(), dict(response.headers)

    async def fetch_bytes(self, url: str, options: dict[str, Any]) -> bytes:
        if urlsplit(url).scheme not in ("http", "https"):
            with open(urlsplit(url).path, "rb") as wheel:
                return wheel.read()
        response = await self._get(url, {})
        if not response.ok:
            raise _refusal(response)
        return await response.bytes()

    async def install(self, data: Any, file: str, folder: str, details: dict[str, str]) -> None:
        self._archives.append((data, file, folder, details))

    async def loadPackage(self, names: Any) -> None:
        first = []
        for entry in pyodide_lock.with_dependencies(self.lockfile_packages, names, _is_installed):
            file = entry["file_name"]
            data = await self.fetch_bytes(urljoin(self._distribution, file), {})
            if hashlib.sha256(data).hexdigest() != entry["sha256"]:
                raise RuntimeError(f"{file} is not the file that Pyodide's list describes.")
            details = {"INSTALLER": "micropip", "PYODIDE_SOURCE": "pyodide"}
            first.append((to_js(data), file, get_install_dir(entry["install_dir"]), details))
        self._archives[:0] = first

    async def _get(self, url: str, headers: dict[str, str]) -> Response:
        """Its errors are PipErrors, which micropip cannot catch and report as something else."""
        try:
            response = await hosts.current().fetch(
                Request(url, "GET", headers, b"", _SILENCE_SECONDS)
            )
            async for chunk in response.chunks():
                if url.endswith((".whl", ".zip")) and not self._ended:
                    self._received += len(chunk)
                    self._line.refresh(f"Downloading {self.wanted}… {megabytes(self._received)}")
        except NetworkError as error:
            advice = "" if error.kind == "blocked" else " Check your connection, and try again."
            raise PipError("%pip could not download", f"{error}{advice}") from None
        if not response.ok and response.status != 404:
            raise _refusal(response)
        return response


def _refusal(response: Response) -> PipError:
    return PipError("%pip could not download", f"`{response.url}` answered {response.status}.")


def _is_installed(name: str) -> bool:
    return any(metadata.distributions(name=name))


def _name_and_version(file: str) -> str:
    return " ".join(file.removesuffix(".zip").split("-")[:2])


def _explained(error: Exception) -> PipError:
    """micropip raises ValueError for everything, so its words are all that there is to go by."""
    words = str(error)
    if found := re.match(r"Can't fetch metadata for '(.+?)'", words):
        return PipError(
            f"There is no package named {found[1]}",
            "Check the spelling. A package's name can differ from the one that you import: "
            "`sklearn` comes from `scikit-learn`.",
        )
    if found := re.match(r"Can't find a pure Python 3 wheel for '(.+)'\.", words):
        return PipError(
            f"{found[1]} cannot be installed in a browser",
            "No release that fits is a wheel of plain Python, or one built for Pyodide, the Python "
            "in this page. To use it, download the notebook and run it on your own computer.",
        )
    if found := re.match(r"Requested '(.+)', but (\S+) is already installed", words):
        return PipError(
            f"{found[1]} does not fit what is installed",
            f"This Python has `{found[2]}`, and `%pip` cannot replace a package here.",
        )
    return PipError("%pip could not install this", words)
