import base64
import importlib
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from looplab import hosts
from looplab.hosts import notes
from looplab.hosts.headless import HeadlessHost
from looplab.notebook.link import PageLink
from looplab.notebook.mirror import FileMirror


class Tab:
    def __init__(self, folder):
        self.posted, self.host = [], HeadlessHost()
        self.watcher = Mock(**{"takeStray.return_value": ""})
        link = PageLink(lambda text: self.posted.append(json.loads(text)))
        self.mirror = FileMirror(folder / "drive", folder / "databases", self.watcher, link)

    def apply_changes(self, **changes):
        empty = {"files": [], "databases": [], "folder": "", "missing": []}
        return self._notes(self.mirror.apply_changes, empty | changes)

    def report(self, **failures):
        return self._notes(self.mirror.report, failures)

    def _notes(self, action, argument):
        self.host.outputs.clear()
        with hosts.using(self.host):
            action(argument)
        return [output[notes.MIME] for output in self.host.outputs]


@pytest.fixture
def tab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Tab(tmp_path.resolve())


def encoded(data):
    return base64.b64encode(data).decode()


def database(script):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(script)
        return encoded(db.serialize())


def test_stored_files_and_folders_appear_in_the_working_folder_and_go_again(tab):
    data = b"\xef\xbb\xbfa;b\r\n\xff"
    tab.apply_changes(files=[["data", True], ["data/a.csv", encoded(data)], ["no/parent", ""]])
    assert (Path("data/a.csv").read_bytes(), Path("no/parent").read_bytes()) == (data, b"")
    tab.apply_changes(files=[["data", None], ["data/a.csv", None]])
    assert [path.name for path in Path().iterdir()] == ["no"]


def test_a_notebook_starts_in_its_own_folder_and_may_leave_it(tab, monkeypatch):
    tab.apply_changes(folder="Shared")
    assert Path.cwd().name == "Shared"
    monkeypatch.chdir("..")
    tab.apply_changes(folder="Shared")
    assert Path.cwd().name == "drive"


def test_a_notebook_with_its_own_folder_has_its_own_databases(tab):
    sent = [["Shared/looplab-data/notes.sqlite3", database("CREATE TABLE theirs (a)")]]
    tab.apply_changes(folder="Shared", files=sent)
    tab.apply_changes(folder="Shared", databases=[["notes", database("CREATE TABLE mine (a)")]])
    with closing(sqlite3.connect(tab.mirror.database("notes"))) as db:
        assert db.execute("SELECT name FROM sqlite_master").fetchall() == [("theirs",)]


def test_a_stored_name_cannot_leave_the_folder(tab, tmp_path):
    names = [["../escaped", ""], [str(tmp_path / "escaped"), ""], ["a\0", ""]]
    tab.apply_changes(files=names, databases=names, folder="../escaped")
    assert list(tmp_path.glob("escaped*")) == []


def test_an_open_connection_sees_another_tabs_version(tab):
    tab.apply_changes(files=[["shop.db", database("CREATE TABLE a AS SELECT 1")]])
    with closing(sqlite3.connect("shop.db")) as db:
        assert db.execute("SELECT * FROM a").fetchall() == [(1,)]
        # It has the same change counter, by which SQLite would take its cache for current.
        tab.apply_changes(files=[["shop.db", database("CREATE TABLE b AS SELECT 2")]])
        assert db.execute("SELECT * FROM b").fetchall() == [(2,)]


@pytest.mark.parametrize("busy", ["BEGIN; INSERT INTO a VALUES (2)", "PRAGMA journal_mode = WAL"])
def test_a_database_in_use_is_not_overwritten(tab, busy):
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript(f"CREATE TABLE a AS SELECT 1; {busy}; SELECT * FROM a")
        tab.apply_changes(files=[["shop.db", database("CREATE TABLE b (c)")]])
        assert tab.posted == [{"type": "file-in-use", "store": "files", "name": "shop.db"}]
        assert db.execute("SELECT * FROM a").fetchone() == (1,)


def test_a_deleted_database_is_emptied(tab):
    tab.apply_changes(databases=[["notes", database("CREATE TABLE a (b)")]])
    with closing(sqlite3.connect(tab.mirror.database("notes"))) as db:
        assert db.execute("SELECT name FROM sqlite_master").fetchall() == [("a",)]
        tab.apply_changes(databases=[["notes", None]])
        assert db.execute("SELECT name FROM sqlite_master").fetchall() == []


def test_files_that_fail_for_one_reason_get_one_note(tab):
    (note,) = tab.report(files=[{"name": name, "problem": "It is full."} for name in "abcde"])
    assert note["title"] == "The files a, b, c and 2 more are not being stored"
    assert note["text"].startswith("It is full.")


def test_a_lesson_file_that_did_not_arrive_is_named(tab):
    (note,) = tab.apply_changes(missing=["prices.csv"])
    assert "prices.csv could not be downloaded" in note["title"]


def test_only_the_first_file_written_elsewhere_is_named(tab):
    tab.watcher.takeStray.return_value = __file__
    assert [note["title"] for note in tab.report()] == [f"{__file__} will not be kept"]
    assert tab.report() == []


def test_a_module_changed_after_its_import_is_named_unless_it_was_reloaded(tab, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("myagent.py").write_text("N = 1")
    module = importlib.import_module("myagent")
    assert tab.report() == []
    Path("myagent.py").write_text("N = 22")
    assert "myagent.py has changed" in tab.report()[0]["title"]
    assert tab.report() == []
    Path("myagent.py").write_text("N = 333")
    importlib.reload(module)
    assert tab.report() == []
    del sys.modules["myagent"]
