"""Keeps the kernel's database files and the browser's stored copies the same.

The files are in memory. Each commit is posted whole to the page, which stores it, so a commit is
safe even if Python then hangs. Before each cell the page sends whatever another tab has changed.
"""

import asyncio
import base64
import time
from contextlib import closing
from pathlib import Path

from looplab.hosts import database_file, is_database_name
from looplab.hosts.notes import Note, note
from looplab.notebook.link import Message, PageLink
from looplab.runtime import cell

# Where SQLite keeps the number that goes up with each commit, however the commit was made.
_CHANGE_COUNTER = slice(24, 28)
# Past this many bytes in one cell, commits are posted a few times a second rather than one by one.
_POSTED_AT_ONCE = 8_000_000
_INTERVAL = 0.5


class DatabaseMirror:
    def __init__(self, folder: Path, link: PageLink) -> None:
        self._folder, self._link = folder, link
        self._counters: dict[str, bytes] = {}
        self._delayed: set[str] = set()
        self._posted_bytes = 0
        self._posted_at = 0.0
        self._problem = ""

    def take_in(self, changed: dict[str, str | None], problem: str) -> None:
        """Start a cell with what has changed in storage: base64, or None for a deleted one."""
        self._posted_bytes, self._problem = 0, problem
        for name, text in changed.items():
            if not is_database_name(name):
                continue
            file, data = database_file(self._folder, name), base64.b64decode(text or "")
            if name not in self._counters:
                file.write_bytes(data)
            elif _restore(file, data):
                self._counters[name] = _change_counter(file)
            else:
                self._link.post("database-busy", name=name)

    def open(self, name: str) -> Path:
        if self._problem:
            cell.current().note_once(_not_stored(name, self._problem))
        file = database_file(self._folder, name)
        self._counters.setdefault(name, _change_counter(file))
        return file

    def save(self, name: str, file: Path) -> None:
        if _change_counter(file) == self._counters[name]:
            return
        if self._posted_bytes < _POSTED_AT_ONCE or time.monotonic() > self._posted_at + _INTERVAL:
            self._post(name, file)
        elif name not in self._delayed:
            self._delayed.add(name)
            asyncio.get_event_loop().call_later(_INTERVAL, self.flush)

    def flush(self) -> None:
        """Post every commit that has not been, including any made by an unusual route."""
        self._delayed.clear()
        for name, counter in self._counters.items():
            if _change_counter(file := database_file(self._folder, name)) != counter:
                self._post(name, file)

    def report(self, failures: list[Message]) -> None:
        for failure in failures:
            if failure.get("copy"):
                note(*_conflict(failure["name"], failure["copy"]))
            else:
                note(*_not_stored(failure["name"], failure["problem"]))

    def _post(self, name: str, file: Path) -> None:
        data = file.read_bytes()
        self._counters[name] = data[_CHANGE_COUNTER]
        self._link.post("save-database", name=name, data=base64.b64encode(data).decode())
        self._posted_bytes += len(data)
        self._posted_at = time.monotonic()


def _change_counter(file: Path) -> bytes:
    try:
        with file.open("rb", buffering=0) as opened:
            return opened.read(_CHANGE_COUNTER.stop)[_CHANGE_COUNTER]
    except FileNotFoundError:
        return b""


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
            file.write_bytes(data)  # One of the two is damaged. If it is this one, open_db says so.
    return True


def _not_stored(name: str, problem: str) -> Note:
    return Note(
        f"The database {name} is not being stored",
        f"{problem} You can go on using it, but new changes will be gone after a reload or a "
        "restart. To keep them, free some space or open the course in an ordinary browser tab.",
        "bad",
    )


def _conflict(name: str, copy: str) -> Note:
    return Note(
        f"Another tab changed {name} at the same time",
        f"Nothing is lost. From the next cell on, `{name}` holds the other tab's version. "
        f'This tab\'s version is kept as `open_db("{copy}")`.',
    )
