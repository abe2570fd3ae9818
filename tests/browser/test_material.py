"""An instructor's ordinary material on the built site: pictures, maths, data and languages."""

import base64
import re

import pytest
from playwright.sync_api import expect

from looplab_site.course import load_course
from looplab_site.site import build_site
from tests.browser.harness import Notebook, serve_site
from tests.browser.lesson_page import expect_saving, notice
from tests.looplab_site.courses import CALLER, CHECKS, LESSON, code, write_course

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PRICES = b"\xef\xbb\xbfcaf\xe9,2\r\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="20"/></svg>'
MATERIAL = (
    "# Material\n\nSo $a_1^2 * b_1 * c$ costs $5 or $6. [Notes](notes.txt)\n\n"
    '$$\n\\frac{a}{b}\n+ \\sqrt{2}\n$$\n\n<img src="a.png" width="30" alt="Dot">\n\n'
    '![Circle](b.svg) <img src="b.svg" alt="Again">\n\n'
    + code('%%time\nfrom IPython.display import Markdown\ndisplay(Markdown("**Half** is $x/2$"))')
    + code("def half(n):\n    ### BEGIN SOLUTION\n    return n / 2.0\n    ### END SOLUTION")
    + code("assert half(4) == 2")
    + code('import helpers\nprint(open("data/prices.csv", "rb").read(), helpers.N)')
)
ASKING = code(
    'from looplab import ask\nprint(await ask("Say", suggestions=["Hello there"]))', "interactive"
)
ENGLISH = LESSON.replace("Try `*`.", "Try `*`: $2n$ ![Dot](a.png)") + "[Next](../later/lesson.md)"
SPANISH = LESSON.replace("  minutes", "  language: es\n  minutes") + CALLER + ASKING
LESSONS = {
    "material": {
        "lesson.md": MATERIAL,
        "b.svg": SVG,
        "notes.txt": "Read me",
        "helpers.py": "N = 7",
    },
    "double": {"lesson.md": ENGLISH, "checks.py": CHECKS},
    "double-es": {"lesson.md": SPANISH, "checks.py": CHECKS.replace("It returns", "No devuelve")},
    "later": "# Later",
}
# As a browser does it: each text that is not marked is replaced, inside elements of its own.
TRANSLATE = """() => {
  const kept = [];
  const visit = (node) => {
    if (node.getAttribute?.('translate') === 'no') return kept.push(node.textContent);
    if (['SCRIPT', 'STYLE', 'TEXTAREA'].includes(node.nodeName)) return;
    if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
      const font = document.createElement('font');
      font.textContent = node.data.toUpperCase();
      return node.replaceWith(font);
    }
    [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].forEach(visit);
  };
  visit(document.body);
  return kept.join('\\n');
}"""


def build(folder, listed, settings):
    course = write_course(folder / "course", LESSONS, listed, f'language = "en-GB"\n{settings}')
    for lesson in ("material", "double"):
        (course / lesson / "a.png").write_bytes(PNG)
    (course / "material" / "data").mkdir(exist_ok=True)
    (course / "material" / "data" / "prices.csv").write_bytes(PRICES)
    assert build_site(load_course(course), folder / "site") == []


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("material")
    build(folder, ["material", "double", "double-es"], "solutions = false")
    with serve_site(folder / "site") as served:
        yield served


def expect_material(page, prose):
    expect(prose.locator("math")).to_have_count(2)
    expect(prose.locator("mfrac")).to_be_visible()
    expect(prose).to_contain_text("costs $5 or $6")
    for name, width in {"Dot": 1, "Circle": 40, "Again": 40}.items():
        expect(prose.get_by_alt_text(name)).to_have_js_property("naturalWidth", width)
    address = prose.get_by_role("link", name="Notes").evaluate("link => link.href")
    assert page.request.get(address).text() == "Read me"


def test_a_reading_page_has_pictures_and_maths_and_fetches_the_typesetter_only_then(visitor, site):
    page = visitor.new_page()
    page.goto(site.url("read/double-es.html"))
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.get_by_role("button", name="Four")).to_be_visible()
    assert not [url for url in visitor.requests if "typesetter" in url]
    kept = page.evaluate(TRANSLATE)
    assert "def double(n)" in kept and "Your turn" not in kept
    page.goto(site.url("read/material.html"))
    expect_material(page, page.locator(".lesson > .prose").first)
    expect(page.locator(".outputs").last).to_contain_text(f"{PRICES} 7")
    expect(page.locator(".outputs math")).to_have_count(1)
    assert [url for url in visitor.requests if "typesetter" in url]


def test_the_notebook_has_them_too_and_runs_magics_and_nbgraders_tests(page, site):
    notebook = Notebook(page, site).open("material")
    expect_material(page, notebook.cell(0).locator(".jp-RenderedMarkdown"))
    assert "Wall time" in notebook.run_cell(1).text
    expect(notebook.cell(1).locator("math")).to_have_count(1)
    starter = notebook.cells()[2]["source"]
    statuses = []
    for body in ("raise NotImplementedError()", "return 3", "return n // 2"):
        notebook.set_source(2, starter.replace("raise NotImplementedError()", body))
        statuses += [check["status"] for check in notebook.run_cell(2).checks]
    assert statuses == ["not_yet", "failed", "passed"]


def test_the_kernel_has_the_open_lessons_data_files_and_checks(page, site):
    notebook = Notebook(page, site).open("material")
    assert notebook.run_cell(4).text == f"{PRICES} 7\n"
    outputs = notebook.open("double-es").run_all()
    assert "No devuelve" in outputs[notebook.find("def double")].checks[0]["message"]


def test_a_translated_page_keeps_its_code_and_its_cards_work(page, site):
    notebook = Notebook(page, site).open("double-es")
    expect(page.locator("html")).to_have_attribute("lang", "es")
    outputs = notebook.run_all()
    advice = outputs[notebook.find("def double")].checks[0]["message"]
    asking = notebook.find("suggestions")
    notebook.start(asking)
    expect(page.get_by_role("button", name="Hello there")).to_be_visible()
    kept = page.evaluate(TRANSLATE)
    for text in ("print(2 * 2)", "2 * 2", "Hello there", "42"):
        assert text in kept
    for text in ("YOUR TURN", advice.upper(), "SHOW A HINT"):
        expect(page.get_by_text(re.compile(re.escape(text))).first).to_be_visible()
    page.get_by_role("button", name="Hello there").click()
    assert notebook.finish(asking).printed == "Hello there\n"
    page.get_by_role("button", name="FOUR").click()
    expect(page.get_by_text("Two, twice.")).to_be_visible()
    page.get_by_role("button", name="SHOW A HINT").click()
    expect(page.get_by_text("Hint 1 of 1")).to_be_visible()


def test_next_weeks_lesson_and_a_solution_arrive_without_disturbing_saved_work(page, site):
    notebook = Notebook(page, site).open("double", wait_for_python=False)
    exercise = notebook.find("def double")
    notebook.set_source(exercise, "mine = 1")
    page.get_by_role("button", name="Show a hint").click()
    expect(page.locator("looplab-help math")).to_be_visible()
    expect(page.locator("looplab-help img")).to_have_js_property("naturalWidth", 1)
    expect(page.get_by_role("button", name="Show the solution")).to_have_count(0)
    expect_saving(page, "saved")

    build(site.folder.parent, list(LESSONS), 'solutions = ["double"]')
    notebook.reload(wait_for_python=False)
    expect(page.locator(".jp-RenderedMarkdown").get_by_role("link", name="Next")).to_be_visible()
    page.get_by_role("button", name="Show a hint").click()
    expect(page.get_by_role("button", name="Show the solution")).to_be_visible()
    assert notebook.cells()[exercise]["source"] == "mine = 1"
    expect(notice(page, "version")).to_have_count(0)
