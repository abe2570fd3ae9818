"""Bundles the TypeScript."""

import shutil
from pathlib import Path

from looplab_site.bundles.tools import LIB, WEB, install_npm_packages, node, run
from looplab_site.cache import cached, fingerprint
from looplab_site.progress import Progress


def build_web(progress: Progress) -> Path:
    def make(out: Path) -> None:
        install_npm_packages(progress)
        with progress("Bundling the page scripts and the extension"):
            run(node(), WEB / "scripts" / "bundle.js", out, doing="bundle the TypeScript")
        shutil.copy(LIB.parent / "LICENSE", out)

    shared_data = [
        *sorted((LIB / "looplab").rglob("*.json")),
        LIB / "looplab_site/course/math.json",
    ]
    key = fingerprint(WEB / "src", WEB / "scripts", WEB / "package-lock.json", *shared_data)
    return cached("web", key, make)
