"""Who handed in what. The names follow Moodle's and Canvas's own export code."""

import zipfile

import pytest

from looplab_site.errors import BuildError
from looplab_site.grading import uploads
from looplab_site.grading.students import gather_students
from tests.looplab_site.grading.submissions import backup, hand_in, notebook, write_folder, zipped

ZERO, ONE = "00-start-here", "01-one-call"


def students_in(source, scheme):
    with uploads.open_uploads(source) as found:
        return gather_students(found, scheme, from_zip=source.is_file())


@pytest.fixture(params=["zip", "folder", "zipped folder"])
def gather(request, tmp_path, scheme):
    def run(files):
        if request.param == "folder":
            return students_in(write_folder(tmp_path, files), scheme)
        if request.param == "zipped folder":
            files = {f"Week 1/{name}": content for name, content in files.items()}
            files |= {"__MACOSX/Week 1/._a": b"x", "Week 1/.DS_Store": b"x"}
        return students_in(write_folder(tmp_path, {"all.zip": zipped(files)}) / "all.zip", scheme)

    return run


def code(student, lesson=ZERO):
    return student.notebooks[lesson].cells[0].source


@pytest.mark.parametrize(
    ("path", "name", "number", "late"),
    [
        ("Ada Byron_417_assignsubmission_file/a.json", "Ada Byron", "417", False),
        ("Ada Byron_417_assignsubmission_file_/a.json", "Ada Byron", "417", False),
        ("李 雷_417_assignsubmission_file_a_1_2_.json", "李 雷", "417", False),
        ("Default group_assignsubmission_file/a.json", "Default group", "", False),
        ("byronada_417_9001_a-1.json", "byronada", "417", False),
        ("शर्माअनु_LATE_417_9001_a_1_2_.json", "शर्माअनु", "417", True),
        ("LATE_anon_Xy3Zk_9001_a.json", "anon", "Xy3Zk", True),
        ("eve_5_6_Ada Byron_417_assignsubmission_file_a.json", "eve", "5", False),
        ("looplab-hand-in-a_1_2_b.json", "Typed", "", False),
        ("ada/a.json", "ada", "", False),
    ],
)
def test_the_platform_says_whose_a_file_is(gather, path, name, number, late):
    students = gather({path: hand_in("Typed", notebook(ZERO, "1")), "zz.json": backup()})
    [student] = [each for each in students if each.notebooks]
    assert (student.name, student.platform_id, student.late) == (name, number, late)
    assert student.typed_name == "Typed" and not student.notes


def test_a_students_files_make_one_row_and_the_newest_counts(gather):
    folder = "Ada_1_assignsubmission_file"
    [ada, namesake] = gather(
        {
            f"{folder}/a.json": backup(notebook(ZERO, "new"), created="2027-01-16T00:00:00Z"),
            f"{folder}/b.json": backup(notebook(ZERO, "old")),
            f"{folder}/more.zip": zipped({"x/renamed.ipynb": notebook(ONE, "one")}),
            "Ada_2_assignsubmission_file/a.json": backup(notebook(ZERO, "other")),
        }
    )
    assert (code(ada), code(ada, ONE), code(namesake)) == ("new", "one", "other")
    assert ada.notes == [f"Handed in twice: {ZERO}. Marked from a.json, not from b.json."]
    assert not namesake.notes


def test_canvas_numbers_its_uploads_in_order(gather):
    files = {"ada_1_10_a.ipynb": notebook(ZERO, "new"), "ada_1_9_bbb.ipynb": notebook(ZERO, "old")}
    assert [code(student) for student in gather(files)] == ["new"]


def test_typing_another_students_name_does_not_replace_their_work(gather):
    later = {"created": "2030-01-01T00:00:00Z"}
    students = gather(
        {
            "a.json": hand_in("Ada", notebook(ZERO, "hers")),
            "a (1).json": hand_in("Ada", notebook(ZERO, "hers")),
            "e.json": hand_in("ada", notebook(ZERO, "not hers"), **later),
        }
    )
    assert [code(student) for student in students] == ["hers", "not hers"]
    assert "Handed in twice" in students[0].notes[0]
    assert all("2 rows have this name" in student.notes[-1] for student in students)


def test_a_folder_of_several_students_hand_ins_is_not_one_student(gather):
    files = {f"{path}.json": hand_in(path[-1], notebook(ZERO, "")) for path in ("1/a", "1/b", "c")}
    assert [student.name for student in gather(files)] == ["a", "b", "c"]


def test_a_notebook_without_metadata_is_known_by_its_check(gather):
    bare = {**notebook("", "await check( 'ask_llm' )  # done"), "metadata": {}}
    assert list(gather({"Untitled.ipynb": bare})[0].notebooks) == [ONE]


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("a.json", b"", "a.json is empty."),
        ("a.json", backup(notebook("other", "1")), "holds none of the lessons that are marked"),
        ("a.zip", b"PK\x03\x04", "is not a whole zip file"),
        ("a.zip", zipped({"b.zip": zipped({})}), "b.zip is a zip inside a zip"),
        ("a.zip", zipped({"b.json": b"{}"}, zipfile.ZIP_BZIP2), "packed by a method other"),
        ("a.zip", zipped({f"{n}": b"" for n in range(501)}), "over 500 files"),
        ("a.zip", zipped({f"{n}": b" " * 600_000 for n in (1, 2)}), "unpacks to over 1 MB"),
        ("a.json", b" " * 1_000_001, "is over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_costs_only_its_own_row(gather, monkeypatch, name, content, note):
    monkeypatch.setattr(uploads, "MAX_MEGABYTES", 1)
    ada, bob = gather({f"ada/{name}": content, "bob/b.json": backup(notebook(ZERO, "fine"))})
    assert not ada.notebooks and note in " ".join(ada.notes)
    assert code(bob) == "fine" and not bob.notes


def test_names_in_utf8_without_the_flag_are_read(tmp_path, scheme):
    data = zipped({"ZoXX_1_assignsubmission_file/a.json": backup()}).replace(b"XX", "ë".encode())
    [student] = students_in(write_folder(tmp_path, {"a.zip": data}) / "a.zip", scheme)
    assert student.name == "Zoë"


def test_an_export_that_was_left_in_a_folder_is_not_one_student(tmp_path, scheme):
    export = zipped({"ada_1_8_a.json": backup(), "bob_2_9_a.json": backup()})
    students = students_in(write_folder(tmp_path, {"submissions.zip": export}), scheme)
    assert [student.name for student in students] == ["ada", "bob"]


def test_a_link_is_not_followed(tmp_path, scheme):
    write_folder(tmp_path, {"solutions.ipynb": notebook(ZERO, "secret"), "in/.keep": b""})
    (tmp_path / "in" / "eve.ipynb").symlink_to(tmp_path / "solutions.ipynb")
    [eve] = students_in(tmp_path / "in", scheme)
    assert eve.notes == ["eve.ipynb is a link, and links are not followed."]


def test_an_export_that_was_cut_short_is_refused(tmp_path, scheme):
    write_folder(tmp_path, {"a.zip": zipped({"a.json": backup()})[:-30]})
    with pytest.raises(BuildError, match="is not a whole zip file. Download it again"):
        students_in(tmp_path / "a.zip", scheme)
