"""The files in app/runtime/packages/: all that a notebook fetches for an import or for `%pip`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from looplab_site.bundles import Bundles
from looplab_site.bundles.course_packages import build_course_packages, pyodide_lock
from looplab_site.bundles.packs import hashed_name
from looplab_site.files import SiteFiles, files_in, read_json, under
from looplab_site.progress import silent


@dataclass(frozen=True)
class Packages:
    files: SiteFiles
    """Relative to app/runtime/."""
    index: bytes
    """Which pack holds which import. The kernel starts with it."""
    licenses: list[Path]


def packages_for(bundles: Bundles, wanted: Sequence[str] = ()) -> Packages:
    """The packages of every site, and those that a course wants besides."""
    folders = [bundles.packages]
    if wanted:
        folders.append(build_course_packages(wanted, bundles, silent))
    lock = json.dumps(pyodide_lock(bundles)).encode()
    lock_name = hashed_name("pyodide-lock", lock, ".json")
    files: dict[str, Path | bytes] = {lock_name: lock}
    entries: dict[str, object] = {}
    for folder in folders:
        files |= files_in(folder / "shipped")
        entries |= read_json(folder / "index.json")
    return Packages(
        files=under("packages", files),
        index=json.dumps({"lock": lock_name, "packages": entries}).encode(),
        licenses=[folder / "licenses.json" for folder in folders],
    )
