"""Keeps the kernel's files and the browser's stored copies the same.

The working folder and the databases of `open_db` are in memory. The worker's file watcher posts
each change to the page, which stores it. Before each cell the page sends what has changed there.
"""

import base64
import os
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, Protocol

from looplab.hosts import database_file, is_database_name
from looplab.hosts.notes import Note, note
from looplab.notebook.link import Message, PageLink

Store = Literal["files", "databases"]
# A file's bytes in base64, True for a folder, or None for what was deleted.
Content = str | Literal[True] | None

_SQLITE = b"SQLite format 3\0"
_WRITE_AHEAD = 2
_NAMES_SHOWN = 3


class Watcher(Protocol):
    """The page's boot/file-watcher.ts."""

    def watch(self, store: Store, root: str) -> None: ...
    def flush(self) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def takeStray(self) -> str: ...  # noqa: N802


class FileMirror:
    def __init__(self, files: Path, databases: Path, watcher: Watcher, link: PageLink) -> None:
        self._files, self._databases = files, databases
        self._watcher, self._link = watcher, link
        self._own_databases: Path | None = None
        self._entered = self._reported_stray = False
        self._modules: dict[str, tuple[object, bytes]] = {}
        files.mkdir(parents=True, exist_ok=True)
        os.chdir(files)
        watcher.watch("files", str(files))
        watcher.watch("databases", str(databases))

    def database(self, name: str) -> Path:
        """A shared notebook's databases are in its folder, apart from those of whoever got it."""
        return database_file(self._own_databases or self._databases, name)

    def apply_changes(self, changes: Message) -> None:
        """Start a cell with what has changed in storage."""
        self._watcher.pause()
        try:
            # Deepest first, so that a folder is empty by the time that it is deleted.
            for name, content in sorted(changes["files"], key=lambda each: each[0], reverse=True):
                if file := self._inside(name):
                    self._apply("files", name, file, content)
            for name, content in changes["databases"]:
                if is_database_name(name):
                    # Emptied and not deleted, as a connection to it may be open.
                    file = database_file(self._databases, name)
                    self._apply("databases", name, file, content or "")
            if not self._entered and (start := self._inside(changes["folder"])):
                with suppress(OSError):
                    start.mkdir(parents=True, exist_ok=True)
                    os.chdir(start)
                    self._own_databases = start / "looplab-data" if changes["folder"] else None
            self._entered = True
        finally:
            self._watcher.resume()
        if changes["missing"]:
            note(*_not_fetched(changes["missing"]))

    def flush(self) -> None:
        self._watcher.flush()

    def report(self, failures: dict[Store, list[Message]]) -> None:
        """End a cell by naming what it wrote that will not be kept as it expects."""
        for store, failed in failures.items():
            by_problem: dict[str, list[str]] = {}
            for failure in failed:
                if failure.get("copy"):
                    note(*_conflict(store, failure["name"], failure["copy"]))
                else:
                    by_problem.setdefault(failure["problem"], []).append(failure["name"])
            for problem, names in by_problem.items():
                note(*_not_stored(store, names, problem))
        stray = self._watcher.takeStray()
        if stray and not self._reported_stray and os.path.exists(stray):
            self._reported_stray = True
            note(*_outside(stray, self._files))
        self._report_changed_modules()

    def _inside(self, name: str) -> Path | None:
        """A restored backup may hold any name."""
        if "\0" in name:
            return None
        path = Path(os.path.normpath(self._files / name))
        return path if path.is_relative_to(self._files) else None

    def _apply(self, store: Store, name: str, file: Path, content: Content) -> None:
        try:
            replaced = _replace(file, content)
        except OSError:  # such as a file where a folder is, or a folder that is not empty
            replaced = False
        if not replaced:
            self._link.post("file-in-use", store=store, name=name)

    def _report_changed_modules(self) -> None:
        """Python imports a module once, so an edit to one's own seems to have no effect."""
        for name, module in list(sys.modules.items()):
            path = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(path, str) and path.startswith(f"{self._files}{os.sep}"):
                with suppress(OSError):
                    # importlib.reload makes a new spec.
                    spec, source = module.__spec__, Path(path).read_bytes()
                    old_spec, old_source = self._modules.get(name, (spec, source))
                    self._modules[name] = spec, source
                    if old_spec is spec and old_source != source:
                        note(*_changed_module(name, Path(path).name))


def _replace(file: Path, content: Content) -> bool:
    """False if the file is a database that cannot be replaced just now."""
    if content is None:
        file.rmdir() if file.is_dir() else file.unlink(missing_ok=True)
    elif content is True:
        file.mkdir(parents=True, exist_ok=True)
    else:
        data = base64.b64decode(content)
        # SQLite keeps this file while a connection in write-ahead mode is open.
        if Path(f"{str(file).removesuffix('-wal')}-shm").exists():
            return False
        if _is_plain_database(_head(file)) and (not data or _is_plain_database(data)):
            return _restore(file, data)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return True


def _head(file: Path) -> bytes:
    try:
        with file.open("rb", buffering=0) as opened:
            return opened.read(100)
    except FileNotFoundError:
        return b""


def _is_plain_database(data: bytes) -> bool:
    return data.startswith(_SQLITE) and len(data) >= 100 and data[18] != _WRITE_AHEAD


def _restore(file: Path, data: bytes) -> bool:
    """Replaces a database that may be open. False if a transaction on it is under way."""
    import sqlite3  # here, to keep it out of the kernel's start

    # Through SQLite, so that open connections drop what they have cached.
    with (
        closing(sqlite3.connect(file, timeout=0)) as target,
        closing(sqlite3.connect(":memory:")) as source,
    ):
        try:
            target.executescript("BEGIN EXCLUSIVE; COMMIT")  # backup would wait for ever
            if data:
                source.deserialize(data)
            source.backup(target)
        except sqlite3.OperationalError:
            return False
        except sqlite3.DatabaseError:
            file.write_bytes(data)  # One of the two is damaged. If it is this one, SQLite says so.
    return True


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _not_stored(store: Store, names: list[str], problem: str) -> Note:
    kind = "file" if store == "files" else "database"
    subject = f"{kind} {names[0]} is" if len(names) == 1 else f"{kind}s {_listed(names)} are"
    return Note(
        f"The {subject} not being stored",
        f"{problem} Your code can go on using what it wrote, but that will be gone after a reload "
        "or a restart.",
        "bad",
    )


def _conflict(store: Store, name: str, copy: str) -> Note:
    kept = copy if store == "files" else f'open_db("{copy}")'
    return Note(
        f"{name} was also changed outside this cell",
        f"Nothing is lost. `{name}` is stored with that other change, from another tab or an added "
        f"file. This cell's version is kept as `{kept}`.",
    )


def _outside(path: str, files: Path) -> Note:
    return Note(
        f"{path} will not be kept",
        f"Only files inside `{files}`, the working folder, survive a reload. A plain name such as "
        f'`open("{Path(path).name}", "w")` goes there.',
    )


def _not_fetched(names: list[str]) -> Note:
    return Note(
        f"This lesson's {_listed(names)} could not be downloaded",
        "Check the network. The download is tried again when you run a cell.",
        "bad",
    )


def _changed_module(name: str, file: str) -> Note:
    return Note(
        f"{file} has changed since it was imported",
        "Python reads a module only once, so it still has the old version. To get the new one, "
        f"run `import importlib, {name}` and `importlib.reload({name})`, then your imports again.",
    )
