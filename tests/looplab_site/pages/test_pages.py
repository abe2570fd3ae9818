import html
import json
import re
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from looplab_site.authoring.references import broken_links
from looplab_site.course import load_course
from looplab_site.course.notebook import learner_notebook
from looplab_site.pages import write_pages
from looplab_site.pages.markup import highlight
from tests.looplab_site.courses import CALLER, CHECKS, LESSON, code, line_of, region, write_course

HOSTILE = "</script><img src=x onerror=alert(1)>"
LOOP = (
    "# The loop\n\n[Back](../01%20café/lesson.md), [gone](../gone/lesson.md), "
    "[turn](../glossary.md#a-turn).\n\n"
    + code("from looplab import check\nsend", "so-far")
    + code('async def twice(text):\n    return None\n\nawait check("twice")', "exercise")
    + code(
        "async def twice(text):\n    first_secret = await send(text)\n"
        "    return first_secret + await send(text)\nprint('solution output')",
        "solution",
    )
    + code('await twice("What is 2 + 3?")')
    + code("import inspect\nprint(inspect.getsource(twice))")
    + code(f"print({HOSTILE!r})")
    + code("1 / 0", "raises")
    + region(f"Q {HOSTILE}\n\n- [x] {HOSTILE}\n  > a\n- [ ] B\n  > b", "predict")
    + f"<kbd>Enter</kbd> <script>alert(1)</script> {HOSTILE} [x](javascript:alert(1))\n"
)
LESSONS = {
    "01 café": {"lesson.md": LESSON + CALLER, "checks.py": CHECKS},
    "02-the-loop": {
        "lesson.md": LOOP,
        "checks.py": "from looplab.exercises import exercise\nexercise('twice')(lambda a: 'Bravo')",
    },
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    write_course(folder / "course", LESSONS, settings=f"headline = {json.dumps(HOSTILE)}")
    glossary = "# Words\n\n## A turn\n\nSee [it](02-the-loop/lesson.md)."
    (folder / "course" / "glossary.md").write_text(glossary)
    assert write_pages(load_course(folder / "course"), folder / "site", folder / "cache") == []
    return folder


def read(built, path):
    return (built / "site" / path).read_text(encoding="utf-8")


def words(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def runs(built, page):
    sources = re.findall(r'data-src="[./]*([^"]+)"', read(built, page))
    return [json.loads(read(built, source)) for source in sources]


def test_a_page_has_the_starter_and_the_solved_outputs_labelled_as_saved(built):
    page = words(read(built, "read/01 café.html"))
    assert "def double(n):\n    return None" in page
    assert re.search(r"double\(21\)\s+Saved output\s*42", page)
    assert "practice model, a simulator" in page
    assert "ZeroDivisionError: division by zero" in read(built, "read/02-the-loop.html")


def test_no_file_gives_away_a_solution(built):
    for path in (path for path in (built / "site").rglob("*") if path.is_file()):
        text = path.read_text(encoding="utf-8")
        assert not re.search("twice_as_much|first_secret|solution output|Bravo", text), path
    assert "would give away a solution" in read(built, "read/02-the-loop.html")


def test_only_the_output_that_settles_a_prediction_is_folded(built):
    (folded,) = re.findall(
        "<details[^>]*data-spoils.*?</details>", read(built, "read/01 café.html"), re.S
    )
    assert re.findall("<pre[^>]*>(.*?)</pre>", folded) == ["4"]


def test_the_home_page_plays_the_loop_without_earlier_lessons_code(built):
    (on_home,), (in_lesson,) = runs(built, "index.html"), runs(built, "read/02-the-loop.html")
    assert on_home["steps"] == in_lesson["steps"]
    assert "pyfetch(" in json.dumps(in_lesson)
    assert "pyfetch(" not in json.dumps(on_home)


def test_text_stays_text(built):
    page = read(built, "read/02-the-loop.html")
    assert '<kbd translate="no">Enter</kbd>' in page
    assert HOSTILE in words(read(built, "index.html"))
    for markup in (page, read(built, "index.html")):
        assert not re.search(r"<[^<>]*(onerror|javascript:)|<script>", markup)


def test_every_link_between_pages_leads_somewhere(built):
    followed = set()
    for page in (built / "site").rglob("*.html"):
        for link in re.findall(r'(?:href|src)="([^"]+)"', page.read_text(encoding="utf-8")):
            url = urlsplit(urljoin(page.relative_to(built / "site").as_posix(), link))
            if not url.path.startswith(("app/", "assets/", "licenses.txt", "x", "read/x")):
                target = read(built, unquote(url.path))
                assert not url.fragment or f'id="{url.fragment}"' in target
                followed.add(url.geturl())
    assert {"glossary.html#a-turn", "read/01%20caf%C3%A9.html"} <= followed


def test_only_a_lesson_whose_code_changed_runs_again(built, tmp_path):
    ran = []
    edited = LESSONS["01 café"] | {"lesson.md": LESSON.replace("Your turn", "Go") + CALLER}
    loop = LESSONS["02-the-loop"] | {"lesson.md": LOOP + code("'before'") + code("x = 1\nx.y")}
    course = load_course(write_course(tmp_path / "c", {"01 café": edited, "02-the-loop": loop}))
    (warning,) = write_pages(course, tmp_path / "site", built / "cache", ran.append)
    assert [lesson.id for lesson in ran] == ["02-the-loop"]
    assert '<h2 id="go">' in read(tmp_path, "read/01 café.html")
    assert ("AttributeError" in warning.message, line_of(warning.place)) == (True, "x.y")
    page = words(read(tmp_path, "read/02-the-loop.html"))
    assert "some outputs are missing" in page
    assert page.count("'before'") == 2


@pytest.mark.parametrize("language", ["python", "bash", "json", "unknown"])
def test_highlighting_keeps_every_character(language):
    source = '\ns = """a <b>\n\n    c &amp;"""  # é\n\tif x:\n        pass'
    assert words(highlight(source, language)) == source + "\n"


def test_pages_say_nothing_of_a_graded_answer(tmp_path):
    graded = LOOP.replace('["exercise"]', '["exercise", "graded"]').replace(
        '["solution"]', '["solution", "keep"]'
    )
    later = code("twice", "so-far") + code('await twice("What is 7 + 8?")')
    later += code("import inspect\nprint(inspect.getsource(twice))")
    lessons = {**LESSONS, "03-later": "# Later\n\n" + later}
    lessons["02-the-loop"] = {**LESSONS["02-the-loop"], "lesson.md": graded}
    assert write_pages(load_course(write_course(tmp_path, lessons)), tmp_path / "site") == []
    files = [path for path in (tmp_path / "site").rglob("*") if path.is_file()]
    assert not [path for path in files if "first_secret" in path.read_text(encoding="utf-8")]
    assert "follows a graded exercise" in read(tmp_path, "read/02-the-loop.html")
    assert "15" in read(tmp_path, "read/03-later.html")


def test_a_plot_is_a_file_that_its_page_shows(tmp_path):
    plot = code("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 4])\nplt.show()")
    course = load_course(write_course(tmp_path, {"a": f"# A\n\n{plot}"}))
    assert write_pages(course, tmp_path / "site") == []
    [picture] = re.findall(r'<img class="rich" src="../(.*?)"', read(tmp_path, "read/a.html"))
    assert (tmp_path / "site" / picture).read_bytes().startswith(b"\x89PNG")


def test_a_lesson_links_to_the_workbench_and_to_a_project(tmp_path):
    lessons = {"a": "# A\n\n[Go](../index.html#workbench), [P](../p/lesson.md)", "p": "# P"}
    course = load_course(write_course(tmp_path / "course", lessons, ["a"], 'projects = ["p"]'))
    assert list(broken_links(course.lessons[0].cells[0], lessons)) == []
    source = learner_notebook(course, course.lessons[0])["cells"][0]["source"]
    assert source.endswith("[Go](../../index.html#workbench), [P](index.html?path=p.ipynb)")
    write_pages(course, tmp_path / "site", tmp_path / "cache")
    assert {"../index.html#workbench", "p.html"} <= set(
        re.findall('href="(.*?)"', read(tmp_path, "read/a.html"))
    )
