"""The command as an instructor has it: from a wheel, outside the checkout, with no Node."""

import json
import os
import queue
import re
import subprocess
import sys
import threading
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from looplab_site.files import files_in

CHECKOUT = Path(__file__).parents[2]
web = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Variables under which Python finds the unpacked wheel, and no other program is found."""
    home = tmp_path_factory.mktemp("installed")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    [wheel] = home.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(home / "packages")
    return {**os.environ, "PYTHONPATH": str(home / "packages"), "PATH": str(home / "nothing")}


def looplab(environment, folder, *arguments):
    command = [sys.executable, "-m", "looplab_site", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@contextmanager
def started(command, **options):
    """Runs a server, and gives a function that waits until it prints a pattern."""
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, *command], **output, **options) as process:
        lines = queue.Queue()
        reader = threading.Thread(target=lambda: [*map(lines.put, process.stdout), lines.put(None)])
        reader.start()

        def wait_for(pattern):
            seen = []
            while (line := lines.get(timeout=180)) is not None:
                if match := re.search(pattern, line):
                    return match[0]
                seen.append(line)
            raise AssertionError(f"It ended without printing {pattern}:\n{''.join(seen)}")

        try:
            yield wait_for
        finally:
            process.terminate()
            reader.join()


def names_in(site):
    # A saved run is named after its content, which holds how long each call took.
    return {name for name in files_in(site) if not name.startswith("read/saved/")}


def described(site):
    """Without the two fields that also depend on the saved runs."""
    return json.loads((site / "course.json").read_bytes()) | {"build": "", "offline_bytes": 0}


def test_the_wheel_builds_the_same_course_as_the_checkout(environment, site_folder, tmp_path):
    result = looplab(environment, tmp_path, "build", "--out", "mon sité")
    assert (result.returncode, result.stderr) == (0, "")
    built = tmp_path / "mon sité"
    assert names_in(built) == names_in(site_folder)
    assert described(built) == described(site_folder)
    assert (built / ".nojekyll").exists()
    licenses = (built / "licenses.txt").read_text("utf-8")
    for name in ("Looplab", "Pyodide", "Python", "ipython", "@jupyterlab/notebook", "fflate"):
        assert re.search(rf"^{name}( \d.*)?$", licenses, re.MULTILINE), name


def test_a_new_course_is_served_and_follows_its_edits(environment, tmp_path):
    assert looplab(environment, tmp_path, "new", "course", ".", "--start", "empty").returncode == 0
    assert looplab(environment, tmp_path, "new", "lesson", "Ducks").returncode == 0
    assert "No problems." in looplab(environment, tmp_path, "check").stdout
    [lesson] = tmp_path.rglob("*ducks/lesson.md")
    settings = next(tmp_path.rglob("course.toml"))

    command = ["-m", "looplab_site", "serve", "--watch", "--port", "0"]
    with started(command, cwd=tmp_path, env=environment) as wait_for:
        root = wait_for(r"http://127\.0\.0\.1:\d+/")
        wait_for("Watching")

        def page():
            return web.open(f"{root}read/{lesson.parent.name}.html").read().decode()

        lesson.write_text(lesson.read_text("utf-8") + "\nGeese are out of scope.\n", "utf-8")
        wait_for("Built")
        assert "Geese are out of scope." in page()

        settings.write_text('titel = "x"\n' + settings.read_text("utf-8"), "utf-8")
        wait_for(r"course\.toml:1: .*Did you mean `title`")
        assert "Geese are out of scope." in page()


def test_a_folder_of_other_files_is_refused_without_a_traceback(environment, tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    result = looplab(environment, tmp_path, "build", "--out", ".")
    assert result.returncode == 1
    assert "thesis.txt" in result.stderr and "Traceback" not in result.stderr
    assert list(files_in(tmp_path)) == ["thesis.txt"]


@pytest.mark.parametrize("how", ["command", "download"])
def test_the_practice_model_answers_over_http(environment, site_folder, tmp_path, how):
    download = ["-I", "-S", site_folder / "downloads" / "practice_model.pyz"]
    command = download if how == "download" else ["-m", "looplab_site", "model"]
    with started([*command, "--port", "0"], cwd=tmp_path, env=environment) as wait_for:
        question = {"role": "user", "content": "What is the capital of Peru?"}
        request = urllib.request.Request(
            wait_for(r"http://127\.0\.0\.1:\d+/v1") + "/chat/completions",
            json.dumps({"model": "any", "messages": [question]}).encode(),
            {"Authorization": "Bearer any", "Content-Type": "application/json"},
        )
        assert "Lima" in json.load(web.open(request))["choices"][0]["message"]["content"]
