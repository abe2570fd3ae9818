import json
import os
from pathlib import Path

import pytest

from looplab_site.errors import BuildError
from looplab_site.files import files_in
from looplab_site.site.publish import RECORD, publish


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "my sité"


def held(folder):
    return {name: path.read_bytes() for name, path in files_in(folder).items() if name != RECORD}


def test_a_rebuild_replaces_adds_and_removes(out):
    publish({"index.html": b"one", "old/deep/file": b"x"}, out)
    publish({"index.html": b"two", "new/file": b"y"}, out)
    assert held(out) == {"index.html": b"two", "new/file": b"y"}
    assert not (out / "old").exists()


def test_a_folder_of_other_files_is_refused_and_left_alone(out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    with pytest.raises(BuildError, match="did not write, such as index.html"):
        publish({"index.html": b"site"}, out)
    assert held(out) == {"index.html": b"mine"}


def test_a_file_is_not_a_folder(out):
    out.write_text("mine")
    with pytest.raises(BuildError, match="is a file"):
        publish({"index.html": b"site"}, out)


def test_a_fresh_git_checkout_counts_as_empty(out):
    (out / ".git").mkdir(parents=True)
    (out / "CNAME").write_text("course.example")
    publish({"index.html": b"site"}, out)
    assert held(out) == {"CNAME": b"course.example", "index.html": b"site"}


def test_files_added_by_hand_survive_a_rebuild(out):
    publish({"read/gone.html": b"x"}, out)
    (out / "read" / "slides.pdf").write_bytes(b"slides")
    publish({"index.html": b"y"}, out)
    assert held(out) == {"index.html": b"y", "read/slides.pdf": b"slides"}


def test_an_unchanged_file_keeps_its_date(out):
    publish({"same": b"x", "other": b"1"}, out)
    os.utime(out / "same", (1000, 1000))
    publish({"same": b"x", "other": b"2"}, out)
    assert (out / "same").stat().st_mtime == 1000


def test_a_full_disk_leaves_the_previous_site_whole(out, monkeypatch):
    publish({"a": b"1", "b": b"1", "c": b"1"}, out)
    write = Path.write_bytes

    def fail_on_the_last(path, data):
        if data == b"too big":
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_last)
    with pytest.raises(BuildError, match="No space left"):
        publish({"a": b"2", "b": b"too big"}, out)
    assert held(out) == {"a": b"1", "b": b"1", "c": b"1"}


@pytest.mark.parametrize("record", [json.dumps({"files": ["../precious"]}), "{", "[]"])
def test_a_damaged_record_deletes_nothing(out, record):
    publish({"a": b"1"}, out)
    (out.parent / "precious").write_text("keep")
    (out / RECORD).write_text(record)
    publish({"b": b"1"}, out)
    assert (out.parent / "precious").exists()
    assert held(out) == {"a": b"1", "b": b"1"}
