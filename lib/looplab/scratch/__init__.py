"""A temporary folder for a coding agent to work in.

Its methods cannot reach outside the folder. Code that its tests run can: this is no sandbox.
"""

import difflib
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from looplab import tracing
from looplab.providers import settings
from looplab.runtime import prompts
from looplab.scratch import runner

__all__ = ["Scratch"]

MOST_FILES = 100
MOST_CHARACTERS = 200_000


class Scratch:
    """A new folder that holds these files. It lasts until Python stops."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="looplab-scratch-")).resolve()
        weakref.finalize(self, shutil.rmtree, self._root, ignore_errors=True)
        for path, text in files.items():
            self._store(path, text)
        self._trusted = self._contents()
        self._needs_approval = False

    def paths(self) -> list[str]:
        """The path of every file."""
        files = (file for file in self._root.rglob("*") if file.is_file() and self._holds(file))
        return sorted(file.relative_to(self._root).as_posix() for file in files)

    def read(self, path: str) -> str:
        file = self._locate(path)
        if not file.is_file():
            raise FileNotFoundError(
                f"There is no file {path!r}. The files are: {', '.join(self.paths())}."
            )
        return file.read_text(encoding="utf-8", errors="replace")

    def write(self, path: str, text: str) -> None:
        """Create or replace a file."""
        self._show()  # so that the trace has something to compare the new text with
        self._store(path, text)
        self._needs_approval |= not settings.current().is_practice
        self._show()

    async def run_tests(self, seconds: float = 5) -> str:
        """Run the `test_` functions of the `test_*.py` files, and report. Needs `await`.

        Whatever was written while a real model was connected is shown for approval first.
        """
        files = self._contents()
        if self._needs_approval and files != self._trusted:
            question = "Run the tests? That runs this new code, which can do anything that you can."
            if not await prompts.approve(question, _differences(self._trusted, files)):
                return "Error: not allowed. The user said no to running the changed code."
        # Another task may have written more while the person was reading.
        self._trusted = files
        self._needs_approval &= files != self._contents()
        report = runner.run_tests(files, self._root, seconds)
        self._show()
        return report

    def __repr__(self) -> str:
        return f"<Scratch folder: {', '.join(self.paths()) or 'empty'}>"

    def _holds(self, file: Path) -> bool:
        return file.resolve().is_relative_to(self._root)

    def _locate(self, path: str) -> Path:
        if not isinstance(path, str):
            raise TypeError(f"A path is text, such as 'notes.txt', not {type(path).__name__}.")
        if len(path) > 200 or not path.isprintable():
            raise ValueError(f"{path[:60]!r} cannot be the name of a file.")
        file = self._root / path.strip().replace("\\", "/")
        if PureWindowsPath(path.strip()).anchor or not self._holds(file):
            raise PermissionError(f"{path!r} is outside the scratch folder.")
        return file.resolve()

    def _store(self, path: str, text: str) -> None:
        file = self._locate(path)
        if not isinstance(text, str):
            raise TypeError(f"A file holds text, not {type(text).__name__}.")
        if len(text) > MOST_CHARACTERS:
            raise ValueError(f"A scratch file holds at most {MOST_CHARACTERS:,} characters.")
        if file.is_dir() or any(parent.is_file() for parent in file.parents):
            raise ValueError(f"{path!r} is a folder, or is inside a file. Choose another name.")
        if not file.exists() and len(self.paths()) >= MOST_FILES:
            raise ValueError(f"A scratch folder holds at most {MOST_FILES} files.")
        data = text.encode()  # before the file is opened, so that a failure does not empty it
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)

    def _contents(self) -> dict[str, str]:
        return {path: self.read(path) for path in self.paths()}

    def _show(self) -> None:
        tracing.record_files("scratch", self._contents())


def _differences(before: dict[str, str], after: dict[str, str]) -> str:
    return "\n".join(
        line
        for path, text in after.items()
        for line in difflib.unified_diff(
            before.get(path, "").splitlines(), text.splitlines(), path, path, lineterm=""
        )
    )
