"""Downloads wheels for the browser's Python, and turns each into a pack."""

import re
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import Self

from looplab.packages.pyodide_lock import canonical_name
from looplab_site.bundles.packs import Files, split_into_packs
from looplab_site.bundles.tools import run
from looplab_site.cache import write_files

PYTHON_VERSION = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
SITE_PACKAGES = f"lib/python{PYTHON_VERSION}/site-packages"

_LIBRARY_IN_DATA = re.compile(r"^[^/]+\.data/(purelib|platlib)/")


def download_wheels(*what: str | Path, out: Path, doing: str, advice: str) -> None:
    """pip judges dependencies by the computer that it runs on, so it is not asked for any."""
    run(
        *(sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"),
        *(f"--python-version={PYTHON_VERSION}", f"--platform={PLATFORM}", "--dest", out, *what),
        doing=doing,
        advice=advice,
    )


def read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


@dataclass(frozen=True)
class Wheel:
    files: Files
    """By their path under site-packages."""
    metadata: Message

    @classmethod
    def read(cls, path: Path) -> Self:
        files = {_LIBRARY_IN_DATA.sub("", name): data for name, data in read_zip(path).items()}
        [name] = [name for name in files if re.fullmatch(r"[^/]+\.dist-info/METADATA", name)]
        return cls(files, BytesHeaderParser().parsebytes(files[name]))

    @property
    def name(self) -> str:
        return canonical_name(self.metadata["Name"])

    @property
    def version(self) -> str:
        return str(self.metadata["Version"])

    @property
    def imports(self) -> list[str]:
        """The names that `import` finds in it."""
        modules = (name for name in self.files if name.endswith((".py", ".so")))
        tops = {name.split("/")[0] if "/" in name else name.split(".")[0] for name in modules}
        return sorted(filter(str.isidentifier, tops))

    @property
    def license(self) -> dict[str, str]:
        texts = [
            data.decode("utf-8", "replace")
            for name, data in self.files.items()
            if re.search(r"\.dist-info/(.*/)?(LICEN|COPYING|AUTHORS)[^/]*$", name, re.IGNORECASE)
        ]
        stated = self.metadata["License-Expression"] or self.metadata["License"]
        return {
            "name": self.name,
            "versionInfo": self.version,
            "extractedText": "\n".join(texts),
            "licenseId": str(stated or "not stated"),
        }

    @property
    def installed_files(self) -> Files:
        """By their path from the root of the browser's file system."""
        return {f"{SITE_PACKAGES}/{name}": data for name, data in self.files.items()}


def write_packs(wheel: Wheel, now: Files, later: Files, out: Path) -> Mapping[str, object]:
    """Writes the packs, and returns the wheel's entry in the index that the kernel reads."""
    packs = split_into_packs(wheel.name, now, later)
    write_files(packs, out)
    name, data = next(iter(packs.items()))
    return {"version": wheel.version, "imports": wheel.imports, "pack": name, "bytes": len(data)}
