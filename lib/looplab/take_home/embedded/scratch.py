"""Copied into agent.py if the agent uses `Scratch`. Its tests run in a process, with pytest."""

import difflib
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from looplab.take_home.embedded.looplab_shim import approve


class Scratch:
    """A temporary folder that holds these files. It is no sandbox: its tests can do anything."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="scratch-")
        self._root = Path(self._folder.name).resolve()
        for path, text in files.items():
            self.write(path, text)
        self._trusted = dict(files)

    def paths(self) -> list[str]:
        files = (file for file in self._root.rglob("*") if file.is_file())
        return sorted(file.relative_to(self._root).as_posix() for file in files)

    def read(self, path: str) -> str:
        return self._locate(path).read_text(encoding="utf-8", errors="replace")

    def write(self, path: str, text: str) -> None:
        file = self._locate(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())

    async def run_tests(self, seconds: float = 30) -> str:
        """Shows what has changed and asks first, since that code now runs on your computer."""
        files = {path: self.read(path) for path in self.paths()}
        changes = "\n".join(
            line
            for path, text in files.items()
            for line in difflib.unified_diff(
                self._trusted.get(path, "").splitlines(), text.splitlines(), path, path, lineterm=""
            )
        )
        if changes and not await approve("Run the tests? That runs this new code.", changes):
            return "Error: not allowed. The user said no to running the changed code."
        self._trusted = files
        command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        try:
            done = subprocess.run(
                [*command, "--tb=short"], cwd=self._root, capture_output=True, timeout=seconds
            )
        except subprocess.TimeoutExpired:
            return f"Error: the tests timed out after {seconds:g} seconds."
        return (done.stdout + done.stderr).decode(errors="replace")[-4000:]

    def _locate(self, path: str) -> Path:
        file = (self._root / path).resolve()
        if not file.is_relative_to(self._root):
            raise PermissionError(f"{path!r} is outside the scratch folder.")
        return file
