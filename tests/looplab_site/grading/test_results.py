import csv
import io

import pytest

from looplab_site.errors import BuildError
from looplab_site.grading.marks import Row, Verdict
from looplab_site.grading.report import commonest_mistakes
from looplab_site.grading.results import prepare, write_results
from looplab_site.grading.students import Student
from looplab_site.grading.work import CodeCell, Notebook

PASSED = Verdict("passed", "Well done.", "right()")


def row(name, verdict=PASSED, cells=(), **fields):
    notebooks = {"00-start-here": Notebook("00-start-here", tuple(map(CodeCell, cells)))}
    student = Student(name, **{"notebooks": notebooks, **fields})
    return Row(student, {"serve": PASSED, "ask_llm": verdict})


def write(out, scheme, *rows):
    prepare(out)
    write_results(out, scheme, list(rows), [])
    return (out / "marks.csv").read_bytes().decode("utf-8-sig")


def test_the_gradebook_has_a_row_for_each_student_and_no_zero_for_unread_work(tmp_path, scheme):
    unread = row("Bob", notebooks={}, notes=["b.json is empty."])
    stopped = row("李, 雷", Verdict("stopped", "It looped."), platform_id="7", late=True)
    assert write(tmp_path, scheme, stopped, unread).splitlines() == [
        "Student,ID,Typed name,serve,ask_llm,Total,Out of,Late,Saved (UTC),Notes",
        '"李, 雷",7,,1,0,1,2,late,,ask_llm: It looped.',
        "Bob,,,,,,2,,,b.json is empty.",
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", "a;=1", 'a;"=1', "＝1"]
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula(tmp_path, scheme, text, delimiter):
    table = write(tmp_path, scheme, row(text, typed_name=text, notes=[text]))
    cells = [cell for line in csv.reader(io.StringIO(table), delimiter=delimiter) for cell in line]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))]


def test_a_students_text_stays_text_in_the_pages(tmp_path, scheme):
    text = '"><img src=x>`<img>`'
    verdict = Verdict("failed", text, text, text)
    write(tmp_path, scheme, row(text, verdict, [f"{text}2"], typed_name=text, notes=[text]))
    for page in (tmp_path / "report.html", *(tmp_path / "feedback").iterdir()):
        html = page.read_text("utf-8")
        assert "<img" not in html and '<code translate="no">&lt;img&gt;</code>' in html


def test_feedback_is_a_students_own_under_a_safe_name(tmp_path, scheme):
    names = ["../Ada", "ada", "李" * 100, "..."]
    write(
        tmp_path, scheme, *(row(n, Verdict("failed", f"advice {i}")) for i, n in enumerate(names))
    )
    pages = {page.name: page.read_text("utf-8") for page in (tmp_path / "feedback").iterdir()}
    stems = ["Ada", "ada-2", "李" * 40, "student"]
    for position, stem in enumerate(stems):
        page = pages.pop(f"{stem}-feedback.html")
        assert f"advice {position}" in page and page.count("advice ") == 1
    assert not pages


def test_the_report_shows_cells_that_the_course_does_not_have(tmp_path, scheme):
    given = next(cell.source for cell in scheme.lessons[0].cells if cell.kind == "code")
    write(tmp_path, scheme, row("Ada", cells=[given, "right()", "my_helper = 1"]))
    report = (tmp_path / "report.html").read_text("utf-8")
    assert report.count("Another cell") == 1 and "my_helper = 1" in report


def test_one_mistake_is_counted_together_whatever_its_values(scheme):
    advice = [
        "`f` stopped with `NameError: x`.",
        "For `{'tea': 'basil4821'}`, it returned `'a'`, in 3 calls.",
        "For `{'tea': 'maple3007'}`, it returned `['b']`, in 12 calls.",
    ]
    rows = [row("A", Verdict("failed", text)) for text in advice]
    found = commonest_mistakes(scheme, [*rows, row("B"), row("C", Verdict("not_started", "Go."))])
    assert [(len(each.rows), each.advice) for each in found] == [(2, advice[1]), (1, advice[0])]


def test_marking_again_keeps_edited_marks_and_drops_old_feedback(tmp_path, scheme):
    write(tmp_path, scheme, row("Ada"))
    (tmp_path / "marks.csv").write_text("edited")
    write(tmp_path, scheme, row("Bob"))
    assert (tmp_path / "marks-earlier-1.csv").read_text() == "edited"
    assert [page.name for page in (tmp_path / "feedback").iterdir()] == ["Bob-feedback.html"]


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(BuildError, match="Cannot write .*taken"):
        prepare(tmp_path / "taken")
