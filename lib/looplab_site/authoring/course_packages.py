"""Lets lessons import the `packages` of course.toml when they run on this computer."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from unittest import mock

from packaging.requirements import InvalidRequirement, Requirement

from looplab_site.bundles import build_bundles
from looplab_site.bundles.course_packages import build_course_packages
from looplab_site.bundles.tools import NETWORK_ADVICE, run
from looplab_site.cache import cached, fingerprint
from looplab_site.course import CourseError
from looplab_site.course.model import Settings
from looplab_site.course.settings import place_of_key
from looplab_site.files import read_json
from looplab_site.progress import Progress, silent


@contextmanager
def course_packages(settings: Settings, progress: Progress = silent) -> Iterator[set[str]]:
    """Gives the names that they add to the site. Processes started meanwhile can import them."""
    if not settings.packages:
        yield set()
        return
    missing = [str(each) for each in _requirements(settings) if not _is_met(each)]
    bundled = build_course_packages(settings.packages, build_bundles(progress), progress)
    index = read_json(bundled / "index.json")
    folders = [str(_install(missing, progress)) if missing else "", os.getenv("PYTHONPATH", "")]
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(filter(None, folders))):
        yield {name for package in index.values() for name in package["imports"]}


def _requirements(settings: Settings) -> Iterator[Requirement]:
    for text in settings.packages:
        try:
            yield Requirement(text)
        except InvalidRequirement:
            raise CourseError(
                place_of_key(settings.file, "packages"),
                f'`{text}` is not a package. Write one in each pair of quotes, as in "numpy" or '
                '"rich>=14".',
            ) from None


def _is_met(requirement: Requirement) -> bool:
    found = metadata.distributions(name=requirement.name)
    fits = any(requirement.specifier.contains(each.version, prereleases=True) for each in found)
    return fits and not requirement.extras and not requirement.url


def _install(requirements: list[str], progress: Progress) -> Path:
    """Into the cache, so that the author's own Python stays as it is."""

    def make(out: Path) -> None:
        with progress("Installing the course's packages, to run its lessons"):
            run(
                *(sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"),
                *("--target", str(out), *requirements),
                doing="install the course's packages for this computer",
                advice=NETWORK_ADVICE,
            )

    return cached("installed-packages", fingerprint(sys.version, *requirements), make)
