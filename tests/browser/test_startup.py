"""The quick start of Python, and that nothing was given up for it.

Start-up leans on a few details of JupyterLite, IPython and Emscripten. Each has a test here that
fails if a new version changes it.
"""

import hashlib
import json
import zipfile
from types import SimpleNamespace

import pytest

from looplab_site.bundles.runtime import PYODIDE
from tests.browser.harness import Notebook

LESSON = "01-one-call"
SAVE_DATA = "Object.defineProperty(navigator, 'connection', {value: {saveData: true}})"
ASK = """
import json
from looplab import LLM_BASE_URL, LLM_MODEL, pyfetch
body = {"model": LLM_MODEL, "messages": [{"role": "user", "content": "What is 6 times 7?"}]}
headers = {"Authorization": "Bearer any", "Content-Type": "application/json"}
url = f"{LLM_BASE_URL}/chat/completions"
response = await pyfetch(url, method="POST", headers=headers, body=json.dumps(body))
print((await response.json())["choices"][0]["message"]["content"])
"""


def startup_files(site):
    listing = json.loads((site.folder / "app" / "startup.json").read_bytes())
    return {site.url(f"app/{name}") for name in listing["runtime"] + listing["interface"]}


@pytest.fixture(scope="module")
def started(shared_visitor, site):
    """A notebook, and what had happened by its first model answer."""
    page = shared_visitor.new_page()
    workers = []
    page.on("worker", lambda worker: workers.append(worker.url))
    # On a slow machine, the fetch of everything else would begin during these tests.
    page.context.route("**/runtime/loader.*.js", with_save_data)
    notebook = Notebook(page, site).open(LESSON)
    answer = notebook.run(ASK)
    page.locator("looplab-trace").get_by_text("42").first.wait_for()
    modules = notebook.run("import sys; print(*sys.modules)").printed.split()
    requests = set(shared_visitor.requests)
    return SimpleNamespace(
        notebook=notebook, answer=answer, workers=workers, modules=modules, requests=requests
    )


def with_save_data(route):
    response = route.fetch()
    route.fulfill(response=response, body=f"{SAVE_DATA};\n{response.text()}")


def test_the_kernel_takes_over_the_worker_that_started_early(started):
    assert "42" in started.answer.printed
    [worker] = started.workers
    assert "/app/runtime/worker." in worker


def test_the_private_parts_of_jupyter_that_the_page_uses_are_there(started):
    """lib/web/src/jupyter/private-api.ts lists them. test_hosting.py covers isolation."""
    assert len(started.notebook.page.context.pages) == 1, "`_noref` no longer keeps the tab."
    assert (
        started.notebook.evaluate(
            "const files = await app.serviceManager.contents.defaultDrive.storage;"
            "await files.ready();"
            "return files.config('name');"
        )
        == "JupyterLite Storage - /school/course/app/"
    )


def test_the_first_answer_needs_only_the_listed_files(started, site):
    """After an upgrade, the difference is what to change in site/interface_files.txt."""
    scripts = {url for url in started.requests if url.split("?")[0].endswith((".js", ".bin"))}
    assert {url for url in scripts if "service-worker" not in url} <= startup_files(site)
    assert {url for url in startup_files(site) if "/build/" in url} <= started.requests


def test_what_a_first_cell_never_uses_is_not_imported(started):
    assert "IPython" in started.modules
    assert not {"jedi", "parso", "prompt_toolkit", "micropip"} & set(started.modules)


def test_completion_infers_types(started):
    # Only jedi can complete an expression that it has not run.
    matches = started.notebook.evaluate(
        "const kernel = panel.sessionContext.session.kernel;"
        "const reply = await kernel.requestComplete({code: argument, cursor_pos: argument.length});"
        "return reply.content.matches;",
        "def f():\n    return json.JSONDecoder()\nf().raw_d",
    )
    assert matches == ["raw_decode"]


def test_tracebacks_show_the_learners_lines_and_pythons_own(started):
    error = started.notebook.run("def parse():\n    return json.loads('nope')\n\nparse()").error
    assert "return json.loads('nope')" in error
    assert "return _default_decoder.decode(s)" in error


def test_help_finds_sources(started):
    output = started.notebook.run("import inspect, os\nprint(inspect.getsource(os.makedirs))")
    assert output.printed.startswith("def makedirs(")


def test_every_file_of_the_standard_library_can_be_read(started):
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        names = sorted(name for name in archive.namelist() if not name.endswith("/"))
        expected = hashlib.sha256(b"".join(map(archive.read, names))).hexdigest()
    output = started.notebook.run(
        "import hashlib, pathlib, json\n"
        "root = pathlib.Path(json.__file__).parents[1]\n"
        f"print(hashlib.sha256(b''.join((root / n).read_bytes() for n in {names})).hexdigest())"
    )
    assert output.text.strip() == expected


def test_modules_outside_the_start_up_pack_work(started):
    output = started.notebook.run(
        "import datetime, statistics, tomllib, zoneinfo\n"
        "from pygments.lexers import get_lexer_by_name\n"
        "noon = datetime.datetime(2024, 7, 1, 12, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))\n"
        "print(noon.utcoffset(), statistics.median([1, 5, 9]), tomllib.loads('a = 1'))\n"
        "print('é'.encode('cp1252'), get_lexer_by_name('rust').name)"
    )
    assert output.text == "2:00:00 5 {'a': 1}\nb'\\xe9' Rust\n"


def test_piplite_keeps_jupyterlites_settings_and_stays_on_the_site(started):
    assert started.notebook.run("import piplite\nawait piplite.install('six')").error is None
    assert "PiplitePyPIDisabled" in started.notebook.run("await piplite.install('absent')").text


def test_a_file_that_cannot_be_fetched_fails_only_its_cell(notebook):
    notebook.page.context.route("**/runtime/deferred/*", lambda route: route.abort())
    notebook.open(LESSON)
    assert "Network is down" in notebook.run("import tomllib").text
    assert "name 'missing' is not defined" in notebook.run("missing").error
    notebook.page.context.unroute("**/runtime/deferred/*")
    assert notebook.run("import tomllib; tomllib.loads('a = 1')").text == "{'a': 1}\n"


@pytest.mark.parametrize("address", ["index.html", f"read/{LESSON}.html"])
def test_reading_fetches_ahead_and_then_warms_up_python(page, site, address):
    fetched = set()
    page.on("requestfinished", lambda request: fetched.add(request.url))
    page.add_init_script(
        "addEventListener('DOMContentLoaded', () => delete navigator.deviceMemory)"
    )
    with page.expect_worker() as warm_up:
        page.goto(site.url(address))
    assert warm_up.value.url in startup_files(site)
    assert startup_files(site) - fetched == set()
    rules = json.loads(page.locator("script[type=speculationrules]").text_content())
    first = site.course["lessons"][0] if address == "index.html" else site.lesson(LESSON)
    assert rules["prerender"][0]["urls"] == [site.url(first["notebook"])]


def test_save_data_fetches_nothing_ahead(page, site, visitor):
    page.add_init_script(SAVE_DATA)
    page.goto(site.url(site.lesson(LESSON)["page"]))
    # Idle callbacks run in order, so a prefetch would have begun by now.
    page.evaluate("new Promise((resolve) => requestIdleCallback(resolve))")
    page.wait_for_load_state("networkidle")
    assert [url for url in visitor.requests if "/app/" in url] == []
