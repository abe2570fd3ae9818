"""The parts of a site that are the same for every course.

A checkout makes them with Node and keeps them in the cache. A wheel carries them ready-made, so
the installed command needs neither Node nor a network.
"""

import shutil
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from looplab_site.bundles.library import build_library
from looplab_site.bundles.runtime import build_runtime
from looplab_site.bundles.shell import build_shell
from looplab_site.bundles.site_packages import build_site_packages
from looplab_site.bundles.web import build_web
from looplab_site.progress import Progress, silent

PREBUILT = Path(__file__).parent / "prebuilt"


@dataclass(frozen=True)
class Bundles:
    shell: Path
    """JupyterLite's notebook app, as its own builder leaves it."""
    web: Path
    """Page scripts, the extension and the scripts that start Python."""
    runtime: Path
    """Pyodide, the standard library and the kernel's packages."""
    library: Path
    """`looplab` and `practice_model`, packed for the browser."""
    packages: Path
    """`openai`, `pydantic` and Pydantic AI, which a notebook fetches on their first import."""

    def copy_to(self, folder: Path) -> None:
        for name, part in asdict(self).items():
            shutil.copytree(part, folder / name)


def build_bundles(progress: Progress = silent) -> Bundles:
    if PREBUILT.is_dir():
        return Bundles(*(PREBUILT / part.name for part in fields(Bundles)))
    web = build_web(progress)
    runtime = build_runtime(progress)
    return Bundles(
        shell=build_shell(progress),
        web=web,
        runtime=runtime.shipped,
        library=build_library(runtime, progress),
        packages=build_site_packages(runtime, progress),
    )
