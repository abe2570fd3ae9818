"""Downloads wheels for the browser's Python, and turns each into a pack."""

import re
import sys
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message
from email.parser import BytesHeaderParser
from pathlib import Path
from typing import IO, Self

from looplab.packages.pyodide_lock import canonical_name
from looplab_site.bundles.packs import Files, split_into_packs
from looplab_site.bundles.tools import run
from looplab_site.files import write_files, write_json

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


def read_zip(file: Path | IO[bytes]) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


@dataclass(frozen=True)
class Wheel:
    files: Files
    """By their path under site-packages."""
    metadata: Message

    @classmethod
    def read(cls, file: Path | IO[bytes]) -> Self:
        files = {_LIBRARY_IN_DATA.sub("", name): data for name, data in read_zip(file).items()}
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


def write_packages(packages: Iterable[tuple[Wheel, Files, Files]], out: Path) -> None:
    """Takes each wheel with its files for now and for later.

    Writes the packs in shipped/, the index.json that the kernel reads, and licenses.json.
    """
    index, licenses = {}, []
    for wheel, now, later in packages:
        packs = split_into_packs(wheel.name, now, later)
        write_files(packs, out / "shipped")
        name, data = next(iter(packs.items()))
        entry = {"version": wheel.version, "imports": wheel.imports}
        index[wheel.name] = {**entry, "pack": name, "bytes": len(data)}
        licenses.append(wheel.license)
    write_json({"index.json": index, "licenses.json": {"packages": licenses}}, out)
