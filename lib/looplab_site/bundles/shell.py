"""Builds JupyterLite's notebook app, with no content, through JupyterLite's own builder."""

import shutil
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from looplab_site.bundles.tools import run
from looplab_site.cache import cached, fingerprint
from looplab_site.errors import BuildError
from looplab_site.files import LIB, write_json
from looplab_site.progress import Progress

CONFIG = LIB.parent / "jupyterlite_config.json"
KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
PACKAGES = ("jupyterlite-core", "jupyterlite-pyodide-kernel")

# Sources and tooling that JupyterLite's archive carries and no browser asks for.
UNUSED = ("doc", "notebooks/build", "bootstrap.js", "rspack.config*.js", "*.schema.v0.json")


def installed(name: str) -> metadata.Distribution:
    try:
        return metadata.distribution(name)
    except metadata.PackageNotFoundError:
        raise BuildError(
            f"Building from a checkout needs {name}. Use ./build.sh, or run "
            "`pip install -r requirements.txt` in the checkout."
        ) from None


def kernel_extension() -> Path:
    """The folder of the Pyodide kernel's browser half, wherever pip put it."""
    for file in installed("jupyterlite-pyodide-kernel").files or ():
        if file.match(f"{KERNEL_EXTENSION}/package.json"):
            return Path(file.locate()).resolve().parent
    raise BuildError("jupyterlite-pyodide-kernel is installed without its extension. Reinstall it.")


def run_jupyterlite(config: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as lite_dir:
        run(
            *(sys.executable, "-m", "jupyterlite_core", "build"),
            *("--config", config, "--output-dir", out),
            f"--LiteBuildConfig.federated_extensions={kernel_extension()}",
            cwd=Path(lite_dir),
            doing="build JupyterLite",
        )


def build_shell(progress: Progress) -> Path:
    def make(out: Path) -> None:
        with progress("Building JupyterLite"):
            run_jupyterlite(CONFIG, out)
        for path in [path for pattern in UNUSED for path in out.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        write_json({"licenses.json": {"packages": list(map(_license, PACKAGES))}}, out)

    versions = [installed(name).version for name in PACKAGES]
    return cached("shell", fingerprint(CONFIG, Path(__file__), *versions), make)


def _license(name: str) -> dict[str, str]:
    package = installed(name)
    text = package.read_text("licenses/LICENSE") or ""
    return {"name": name, "versionInfo": package.version, "extractedText": text}
