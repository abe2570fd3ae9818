import base64
import json
import sqlite3

import pytest

from looplab.hosts import notes
from looplab.hosts.headless import HeadlessHost
from looplab.notebook.link import PageLink
from looplab.notebook.mirror import DatabaseMirror
from tests.looplab.lab import Lab

CREATE = 'db = open_db("notes")\ndb.execute("CREATE TABLE notes (text)")'
INSERT = "INSERT INTO notes VALUES ('kept')"


class Tab(HeadlessHost):
    copies_databases = True

    def __init__(self, folder):
        super().__init__()
        self.posted = []
        link = PageLink(lambda text: self.posted.append(json.loads(text)))
        self.mirror = DatabaseMirror(folder, link)
        self.load_database, self.save_database = self.mirror.open, self.mirror.save

    def stored_rows(self):
        copy = sqlite3.connect(":memory:")
        copy.deserialize(base64.b64decode(self.posted[-1]["data"]))
        return copy.execute("SELECT text FROM notes").fetchall()


@pytest.fixture
def tabs(tmp_path):
    first, second = Lab(Tab(tmp_path / "1")), Lab(Tab(tmp_path / "2"))
    first.run(CREATE)
    second.host.mirror.take_in({"notes": first.host.posted[-1]["data"]}, "")
    return first, second


@pytest.mark.parametrize(
    "commit",
    [
        "db.execute(INSERT); db.commit()",
        "with db: db.execute(INSERT)",
        "with open_db('notes') as other: other.executemany(INSERT, [()])",
        "db.executescript(INSERT)",
        "db.cursor().execute(INSERT).execute('COMMIT')",
        "db.isolation_level = None; db.execute(INSERT)",
        "db.isolation_level = None; db.execute(INSERT + ' RETURNING text').fetchall()",
        "db.executescript(f'{INSERT}; BEGIN; {INSERT}')",
        "try: db.executescript(f'{INSERT}; nonsense')\nexcept Exception: pass",
        "db.execute('PRAGMA journal_mode = WAL'); db.executescript(INSERT)",
        "db.execute('PRAGMA locking_mode = EXCLUSIVE')\n"
        "db.executescript(f'{INSERT}; DELETE FROM notes'); db.executescript(INSERT)",
    ],
)
def test_each_way_to_commit_is_posted_at_once(tabs, commit):
    lab, _ = tabs
    lab.run(f"INSERT = {INSERT!r}\n{commit}")
    assert lab.host.stored_rows() == [("kept",)]


def test_reads_and_rollbacks_post_nothing(tabs):
    lab, _ = tabs
    lab.run(f"db.execute({INSERT!r}); db.rollback(); db.execute('SELECT * FROM notes').fetchall()")
    assert len(lab.host.posted) == 1


def test_a_flood_of_large_commits_is_thinned_but_the_last_is_kept(tabs):
    lab, _ = tabs
    lab.run("""
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE ballast AS SELECT zeroblob(2000000)")
        for n in range(30):
            with db: db.execute("INSERT INTO notes VALUES (?)", [n])
    """)
    lab.host.mirror.flush()
    assert len(lab.host.stored_rows()) == 30
    assert len(lab.host.posted) < 30


def test_an_open_connection_sees_another_tabs_commit(tabs):
    first, second = tabs
    second.run(f"open_db('notes').executescript({INSERT!r} + '; CREATE TABLE more (a)')")
    first.host.mirror.take_in({"notes": second.host.posted[-1]["data"]}, "")
    assert first.run("db.execute('SELECT * FROM notes LEFT JOIN more').fetchall()") == [
        ("kept", None)
    ]
    assert len(first.host.posted) == 1


def test_a_transaction_under_way_is_not_overwritten(tabs):
    lab, _ = tabs
    lab.run(f"db.execute({INSERT!r})")
    lab.host.mirror.take_in({"notes": None}, "")
    assert lab.host.posted[-1] == {"type": "database-busy", "name": "notes"}
    lab.run("db.commit()")
    assert lab.host.stored_rows() == [("kept",)]


def test_a_deleted_database_is_emptied(tabs):
    lab, _ = tabs
    lab.host.mirror.take_in({"notes": None}, "")
    assert lab.run("db.execute('SELECT * FROM sqlite_master').fetchall()") == []


def test_a_stored_name_cannot_leave_the_folder(tabs, tmp_path):
    tabs[0].host.mirror.take_in({"../escaped": ""}, "")
    assert list(tmp_path.glob("escaped*")) == []


def test_a_browser_that_cannot_store_is_named_on_opening(tabs):
    lab, _ = tabs
    lab.host.mirror.take_in({}, "This browser does not let the site store anything.")
    lab.run("open_db('notes')")
    (note,) = lab.shown(notes.MIME)
    assert "not being stored" in note["title"] and "does not let" in note["text"]
