"""Bundles the `packages` of course.toml, with their dependencies. Needs no Node.

Each comes from Pyodide's distribution if that has a version that fits, and else from pip's index.
As with `%pip`, the first version chosen for a name stands.
"""

import hashlib
import io
import json
import os
import tempfile
import urllib.request
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from packaging.requirements import Requirement

from looplab.packages.pyodide_lock import Entry, canonical_name, with_dependencies
from looplab_site.bundles import Bundles
from looplab_site.bundles.packs import Files
from looplab_site.bundles.wheels import (
    PYTHON_VERSION,
    Wheel,
    download_wheels,
    read_zip,
    write_packages,
)
from looplab_site.cache import cached, fingerprint
from looplab_site.errors import BuildError
from looplab_site.files import read_json
from looplab_site.progress import Progress

DISTRIBUTION = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
# What a dependency's marker, such as `sys_platform != "emscripten"`, is judged against.
BROWSER = {
    "implementation_name": "cpython",
    "implementation_version": f"{PYTHON_VERSION}.0",
    "os_name": "posix",
    "platform_machine": "wasm32",
    "platform_python_implementation": "CPython",
    "platform_system": "Emscripten",
    "python_full_version": f"{PYTHON_VERSION}.0",
    "python_version": PYTHON_VERSION,
    "sys_platform": "emscripten",
}
BUILDER = fingerprint(Path(__file__), *map(Path(__file__).with_name, ("wheels.py", "packs.py")))


def pyodide_lock(bundles: Bundles) -> dict[str, Any]:
    """The packages in Pyodide's distribution, and its address or that of a mirror."""
    lock = read_json(bundles.packages / "pyodide-lock.json")
    url = os.environ.get("LOOPLAB_PYODIDE_URL", "").strip() or DISTRIBUTION.format_map(lock)
    return {"url": f"{url.rstrip('/')}/", "packages": lock["packages"]}


def build_course_packages(wanted: Sequence[str], bundles: Bundles, progress: Progress) -> Path:
    """A folder like that of the site's own packages: shipped/, index.json and licenses.json."""
    lock, provided = pyodide_lock(bundles), _provided(bundles)

    def make(out: Path) -> None:
        resolved = _Resolver(lock, provided, progress).wheels(wanted)
        write_packages(((w, {**w.installed_files, **shared}, {}) for w, shared in resolved), out)

    key = fingerprint(BUILDER, json.dumps([wanted, lock, provided]))
    return cached("course-packages", key, make)


def _provided(bundles: Bundles) -> dict[str, str]:
    """The version of each distribution that every site has."""
    listings = (part / "licenses.json" for part in (bundles.runtime, bundles.packages))
    entries = (entry for path in listings for entry in read_json(path)["packages"])
    return {entry["name"]: entry["versionInfo"] for entry in entries if "versionInfo" in entry}


class _Resolver:
    def __init__(
        self, lock: Mapping[str, Any], provided: Mapping[str, str], progress: Progress
    ) -> None:
        self._url, self._lock = lock["url"], lock["packages"]
        self._versions = dict(provided)
        self._progress = progress

    def wheels(self, wanted: Sequence[str]) -> Iterator[tuple[Wheel, Files]]:
        """Each wheel, with the shared libraries that it needs."""
        queue = deque((r, "course.toml") for r in map(Requirement, wanted) if _applies(r, ""))
        chosen: dict[str, Wheel] = {}
        followed: set[tuple[str, str]] = set()
        while queue:
            requirement, asker = queue.popleft()
            name = canonical_name(requirement.name)
            if name not in self._versions:
                with self._progress(f"Downloading {name} for the browser"):
                    wheel, libraries, depends = self._fetch(requirement, asker)
                chosen[name], self._versions[name] = wheel, wheel.version
                queue.extend((each, name) for each in depends)
                yield wheel, libraries
            if not requirement.specifier.contains(self._versions[name], prereleases=True):
                raise BuildError(
                    f"{asker} asks for `{requirement}`, but the site already has {name} "
                    f"{self._versions[name]}. Change the versions in course.toml's `packages`."
                )
            for extra in sorted(requirement.extras):
                if name in chosen and (name, extra) not in followed:
                    followed.add((name, extra))
                    needs = _requires(chosen[name])
                    only = [r for r in needs if _applies(r, extra) and not _applies(r, "")]
                    queue.extend((each, name) for each in only)

    def _fetch(
        self, requirement: Requirement, asker: str
    ) -> tuple[Wheel, Files, list[Requirement]]:
        entry = self._lock.get(canonical_name(requirement.name))
        if entry and not requirement.url and requirement.specifier.contains(entry["version"]):
            return self._from_distribution(entry)
        target = requirement.url or f"{requirement.name}{requirement.specifier}"
        with tempfile.TemporaryDirectory() as scratch:
            download_wheels(
                target,
                out=Path(scratch),
                doing=f"download `{target}` for the browser, which {asker} asks for",
                advice="It must be a wheel of plain Python, or one built for Pyodide. "
                "If it is, check its name, your connection and pip's settings.",
            )
            wheel = Wheel.read(next(Path(scratch).iterdir()))
        return wheel, {}, [each for each in _requires(wheel) if _applies(each, "")]

    def _from_distribution(self, entry: Entry) -> tuple[Wheel, Files, list[Requirement]]:
        """Its dependencies are those in the lock file, as Pyodide's builds change some."""

        def is_wheel(name: str) -> bool:
            return bool(self._lock[canonical_name(name)]["install_dir"] == "site")

        if not entry["file_name"].endswith(".whl"):
            raise BuildError(f"`{entry['name']}` is not a Python package. Remove it.")
        libraries = {
            f"usr/lib/{name}": data
            for library in with_dependencies(self._lock, entry["depends"], is_wheel)
            for name, data in read_zip(self._download(library)).items()
        }
        depends = [Requirement(name) for name in entry["depends"] if is_wheel(name)]
        return Wheel.read(self._download(entry)), libraries, depends

    def _download(self, entry: Entry) -> io.BytesIO:
        url = urljoin(self._url, entry["file_name"])
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                data = response.read()
        except (OSError, HTTPException, ValueError) as error:
            raise BuildError(
                f"Could not download {url}: {error}. Check your connection, or set "
                "LOOPLAB_PYODIDE_URL to a copy of Pyodide's distribution."
            ) from error
        if hashlib.sha256(data).hexdigest() != entry["sha256"]:
            raise BuildError(f"{url} is not the file that Pyodide's lock file describes.")
        return io.BytesIO(data)


def _requires(wheel: Wheel) -> list[Requirement]:
    return [Requirement(text) for text in wheel.metadata.get_all("Requires-Dist", [])]


def _applies(requirement: Requirement, extra: str) -> bool:
    return requirement.marker is None or requirement.marker.evaluate({**BROWSER, "extra": extra})
