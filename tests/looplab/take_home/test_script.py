import subprocess
import sys

import pytest

from looplab import hosts
from looplab.hosts.headless import HeadlessHost
from looplab.take_home import MIME_TYPE, download_script


def serve(): ...


def offered(*cells, function=serve):
    notebook = HeadlessHost()
    notebook.notebook_cells = lambda: list(cells)
    with hosts.using(notebook):
        download_script("server.py", function)
    [output] = notebook.outputs
    return output.get(MIME_TYPE, {}).get("source"), output["text/plain"]


def printed(source):
    done = subprocess.run([sys.executable, "-I", "-c", source], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


SERVE = "def serve():\n    print(X)"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["X = 1 / 0", SERVE, "X = 2"], "2"),
        (["X = {}", SERVE, "def f(): return 1\nX['f'] = f()", "def f(): return 2"], "{'f': 1}"),
        (["X = [1]; print('no')", "X.append(2)\nX += [3]\nX", SERVE], "[1, 2, 3]"),
        (["X = []\nfor n in (1, 2):\n    print(n)\n    X.append(n)", SERVE], "[1, 2]"),
        (["X = []\ndef tool(f): X.append(f.__name__)", "@tool\ndef a(): ...", SERVE], "['a']"),
        (["def load():\n    global X\n    X = 5", "load()", SERVE], "5"),
        (["%pip install x\nimport nowhere, math\nX = math.floor(2.5)", "def f(:", SERVE], "2"),
        (["from looplab import trace as log, check\nX = log('a', 'b')", SERVE], "None"),
        (["X = []", "X.append(await ask())", "await check('x')", SERVE], "[]"),
        (["try:\n    import nowhere as X\nexcept ImportError:\n    X = 0", SERVE], "0"),
    ],
)
def test_it_prints_what_the_notebook_would_and_nothing_else(cells, expected):
    source, said = offered(*cells, "UNUSED = 1")
    assert source, said
    assert printed(source) == f"{expected}\n"
    assert "UNUSED" not in source and "pyfetch" not in source


def test_a_coroutine_is_run():
    async def serve(): ...

    assert printed(offered("async def serve(): print(1)", function=serve)[0]) == "1\n"


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["X = 1"], "a function that a cell defines"),
        ([SERVE], "`X`"),
        (["X = 1", "X = (", SERVE], "not plain Python"),
        (["X = await ask()", SERVE], "`X = await ask()`"),
        ([f"X = 'sk-proj-{'aB3dE6gH9k' * 5}'", SERVE], "API key"),
    ],
)
def test_what_would_fail_at_home_is_named_here(cells, advice):
    source, said = offered(*cells)
    assert source is None
    assert advice in said
