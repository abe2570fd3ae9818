"""Bundles the TypeScript."""

import shutil
from pathlib import Path

from looplab_site.bundles.tools import WEB, install_npm_packages, node, run
from looplab_site.cache import cached, fingerprint
from looplab_site.files import LIB
from looplab_site.progress import Progress

_LICENSE = LIB.parent / "LICENSE"


def build_web(progress: Progress) -> Path:
    def make(out: Path) -> None:
        install_npm_packages(progress)
        with progress("Bundling the page scripts and the extension"):
            run(node(), WEB / "scripts" / "bundle.js", out, doing="bundle the TypeScript")
        shutil.copy(_LICENSE, out)

    shared_data = [*sorted(LIB.glob("looplab/**/*.json")), LIB / "looplab_site/course/math.json"]
    code = (WEB / "src", WEB / "scripts", WEB / "package-lock.json")
    return cached("web", fingerprint(*code, *shared_data, _LICENSE), make)
