"""`open_db`: an ordinary SQLite file, whose commits are shown in the trace."""

import sqlite3
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from looplab import hosts, tracing
from looplab.hosts.notes import Note
from looplab.runtime import cell

# With these a commit would not reach the file, or an unfinished transaction would.
_FIXED_PRAGMAS = ("journal_mode", "locking_mode", "cache_spill")
# Reading every table for the trace after each of thousands of commits would be slow.
_TRACED_COMMITS = 50


def open_db(name: str) -> sqlite3.Connection:
    """Open the database with this name, or create it. What you commit survives a reload."""
    if not hosts.is_database_name(name):
        raise ValueError(
            f"open_db needs a short name such as 'memory', not {name!r:.120}. "
            "Use letters, digits, spaces, dots, - and _, with no folder."
        )
    host = hosts.current()
    file = host.load_database(name)
    # Waiting for a lock helps only if another process holds it, and a tab has no other.
    lock_timeout = 0 if host.copies_databases else 5
    connection = sqlite3.connect(file, timeout=lock_timeout, factory=Connection)
    try:
        connection.execute("SELECT count(*) FROM sqlite_master").close()
    except sqlite3.DatabaseError as error:
        connection.close()
        raise sqlite3.DatabaseError(
            f"The database {name!r} cannot be read ({error}). It has been left as it is. "
            "Restore it from a backup, or use another name."
        ) from None
    if host.copies_databases:
        connection.execute("PRAGMA cache_spill = OFF")
        connection.set_authorizer(_keep_commits_in_the_file)
    connection._tracer = _CommitTracer(connection, name)
    return connection


def _keep_commits_in_the_file(action: int, name: str | None, value: str | None, *_: object) -> int:
    fixed = action == sqlite3.SQLITE_PRAGMA and value and str(name).lower() in _FIXED_PRAGMAS
    return sqlite3.SQLITE_IGNORE if fixed else sqlite3.SQLITE_OK


class _CommitTracer:
    """Records a connection's commits in the trace, and warns of changes left uncommitted."""

    def __init__(self, connection: "Connection", name: str) -> None:
        # Weak, so that a connection which is dropped lets go of its lock at once.
        self._connection = weakref.ref(connection)
        self._name = name
        self._seen = self._version(connection)
        self._cell: cell.Cell | None = None
        self._commits = 0

    def after_call(self, connection: sqlite3.Connection) -> None:
        if self._cell is not cell.current():
            self._cell, self._commits = cell.current(), 0
            self._cell.at_end(self._at_end_of_cell)
        with suppress(sqlite3.Error):  # it may be closed, or locked by another connection
            if self._commits < _TRACED_COMMITS:
                self._trace(connection)

    def _trace(self, connection: sqlite3.Connection) -> None:
        if not connection.in_transaction and (version := self._version(connection)) != self._seen:
            self._seen = version
            self._commits += 1
            tracing.record_database(self._name, connection)

    @staticmethod
    def _version(connection: sqlite3.Connection) -> object:
        schema = sqlite3.Cursor(connection).execute("PRAGMA schema_version").fetchall()
        return connection.total_changes, schema

    def _at_end_of_cell(self, ending: cell.Cell) -> None:
        if (connection := self._connection()) is None:
            return
        with suppress(sqlite3.Error):
            self._trace(connection)
            if connection.in_transaction and self._version(connection) != self._seen:
                ending.note_once(
                    Note(
                        f"Changes to {self._name} are not saved yet",
                        "A database keeps only what you commit. Call `.commit()` on it to keep "
                        "these changes, or `.rollback()` to drop them.",
                    )
                )


def _traced(method: Callable[..., Any]) -> Any:
    @wraps(method)
    def traced(self: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return method(self, *arguments, **options)
        finally:
            # Also after an error: the first half of a script may have been committed.
            connection = getattr(self, "connection", self)
            if connection._tracer:
                connection._tracer.after_call(connection)

    return traced


class Cursor(sqlite3.Cursor):
    execute = _traced(sqlite3.Cursor.execute)
    executemany = _traced(sqlite3.Cursor.executemany)
    executescript = _traced(sqlite3.Cursor.executescript)
    # In autocommit mode, a statement with RETURNING commits when its rows are fetched.
    fetchone = _traced(sqlite3.Cursor.fetchone)
    fetchall = _traced(sqlite3.Cursor.fetchall)


class Connection(sqlite3.Connection):
    _tracer: _CommitTracer | None = None

    commit = _traced(sqlite3.Connection.commit)
    close = _traced(sqlite3.Connection.close)
    __exit__ = _traced(sqlite3.Connection.__exit__)

    def cursor(self, factory: Any = Cursor) -> Any:
        return super().cursor(factory)

    # The built-in shortcuts would make a plain cursor.
    def execute(self, *arguments: Any) -> Any:
        return self.cursor().execute(*arguments)

    def executemany(self, *arguments: Any) -> Any:
        return self.cursor().executemany(*arguments)

    def executescript(self, *arguments: Any) -> Any:
        return self.cursor().executescript(*arguments)
