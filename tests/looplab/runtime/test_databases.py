import sqlite3
from contextlib import closing

import pytest

from looplab import open_db, tracing
from tests.looplab.lab import Lab

CREATE = 'db = open_db("notes")\ndb.execute("CREATE TABLE notes (text)")\n'


def test_outside_a_browser_a_database_is_a_file_in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LOOPLAB_DATA", raising=False)
    with closing(open_db("mémoire 1")) as db:
        assert isinstance(db, sqlite3.Connection)
        db.executescript("CREATE TABLE t (a); INSERT INTO t VALUES (7)")
    with closing(sqlite3.connect(tmp_path / "looplab-data" / "mémoire 1.sqlite3")) as plain:
        assert plain.execute("SELECT a FROM t").fetchall() == [(7,)]


def test_each_headless_host_starts_empty(lab):
    lab.run(CREATE)
    assert Lab().run('open_db("notes").execute("SELECT * FROM sqlite_master").fetchall()') == []


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", ":memory:", ".hidden", "x" * 101, 7])
def test_a_name_is_never_a_path(name):
    with pytest.raises(ValueError, match="short name"):
        open_db(name)


def test_a_damaged_database_is_named_and_left_alone(lab):
    file = lab.host.load_database("notes")
    file.write_bytes(b"not a database" * 20)
    with pytest.raises(sqlite3.DatabaseError, match="'notes' cannot be read"):
        lab.run(CREATE)
    assert file.read_bytes() == b"not a database" * 20


def test_a_forgotten_commit_is_pointed_out(lab):
    lab.run(CREATE + "db.execute('INSERT INTO notes VALUES (1)')")
    assert "not saved yet" in lab.notes[0]
    lab.run("db.commit()")
    assert lab.notes == []


def test_the_trace_shows_the_last_of_many_commits(lab):
    lab.run(
        CREATE + "db.row_factory = lambda cursor, row: None\n"
        "db.execute('PRAGMA synchronous = OFF')\n"
        "for n in range(120):\n"
        "    with db: db.execute('INSERT INTO notes VALUES (?)', [f'no. {n}'])"
    )
    assert "no. 119" in str(lab.shown(tracing.MIME_TYPE))
