import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from looplab_site.grading.uploads import UnreadableFile
from looplab_site.grading.work import MAX_CODE_CHARACTERS, read_work
from tests.looplab_site.grading.submissions import RELEASED, as_bytes, backup, hand_in, notebook


def read(content, name="file.json"):
    return read_work(as_bytes(content), name)


def test_the_first_releases_backup_and_notebook_hold_the_same_code():
    whole = read((RELEASED / "backup.json").read_bytes())
    [alone] = read((RELEASED / "00-start-here.ipynb").read_bytes()).notebooks
    assert {each.lesson for each in whole.notebooks} == {"00-start-here", "01-one-call"}
    assert alone in whole.notebooks
    [answer] = [cell for cell in alone.cells if cell.exercise == "serve"]
    assert "pour(**" in answer.source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(encoding):
    value = hand_in(" Zoe\u0308\u00a0 李 ", notebook("a", ["x = 'é'\r\n", "y = 2"]))
    text = json.dumps(value, ensure_ascii=False, indent=2).replace("\n", "\r\n")
    work = read(text.encode(encoding))
    assert work.typed_name == "Zoë 李"
    assert work.notebooks[0].cells[0].source == "x = 'é'\ny = 2"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (as_bytes(backup(notebook("a", "x")))[:-9], "is cut short"),
        (b"%PDF-1.7 \xff\xfe", "is not a hand-in file"),
        (b"[" * 100_000, "is not a hand-in file"),
        ({**hand_in("Ada"), "version": 99}, "newer Looplab"),
        ({**backup(), "version": 99}, "newer Looplab"),
        ({**hand_in("Ada"), "backup": None}, "notebooks are missing"),
        (backup(items=[{}] * 2001), "over 2,000 files"),
        ({"nbformat": 3, "worksheets": []}, "format 4"),
        (notebook("a", "x" * MAX_CODE_CHARACTERS), "500,000 characters of code, the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content)


def test_one_damaged_notebook_does_not_spoil_the_rest_of_a_backup():
    items = [
        {"path": "b.ipynb", "type": "file", "content": "{"},
        {"path": "tools.py", "type": "file", "format": "text", "content": "x = 1"},
        {"path": "a.bin", "type": "file", "format": "base64", "content": "AP8="},
    ]
    work = read(backup(notebook("a", "x"), items=items))
    assert work.faults == ("holds b.ipynb, which is not a whole notebook in format 4",)
    assert work.notebooks[0].files == {"tools.py": b"x = 1", "a.bin": b"\x00\xff"}


def test_a_copy_among_the_learners_own_notebooks_is_not_read():
    copy = {"path": "notebooks/a.ipynb", "type": "notebook", "content": notebook("a", "theirs")}
    assert read(backup(items=[copy])).notebooks == ()


def test_a_key_in_a_cell_goes_no_further():
    work = read(notebook("a", 'key = "sk-' + 'Ab3dEf6hIj9kLm2nOp5qRs8t"'))
    assert work.notebooks[0].cells[0].source == 'key = "[key removed]"'


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.data(), st.sampled_from([None, 7, True, "", "\ud800", [], [[1]], {}, {"id": []}]))
def test_any_field_of_the_wrong_kind_is_read_or_refused(data, wrong):
    file = {"path": "a.txt", "type": "file", "format": "base64", "content": "AA=="}
    value = hand_in("Ada", notebook("a", "x = 1"), items=[file])
    holder, key = data.draw(st.sampled_from(list(places(value))))
    holder[key] = wrong
    try:
        work = read(value)
    except UnreadableFile as error:
        assert str(error).startswith("is ") or "newer" in str(error)
    else:
        assert all(cell.source.encode() in b"x = 1?" for n in work.notebooks for cell in n.cells)
