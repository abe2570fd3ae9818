import asyncio
import sys

import pytest

from looplab.providers import settings
from looplab.providers.endpoint import Endpoint
from looplab.runtime import prompts
from looplab.scratch import Scratch

REAL = Endpoint("http://127.0.0.1:1/v1", "some-model")
TEST = "from sums import two\n\ndef test_two():\n    assert two() == 2\n"


def project(body="return 2"):
    return Scratch({"sums.py": f"def two():\n    {body}\n", "test_sums.py": TEST})


def report(scratch, **options):
    return asyncio.run(scratch.run_tests(**options))


@pytest.mark.parametrize("path", ["../x", "a/../../x", "..\\x", "/x", "C:\\x", "C:x", "link/x"])
def test_no_path_leads_outside(path, tmp_path):
    scratch = project()
    (scratch._root / "link").symlink_to(tmp_path)
    with pytest.raises(PermissionError, match="outside"):
        scratch.read(path)
    with pytest.raises(PermissionError, match="outside"):
        scratch.write(path, "text")


def test_paths_as_models_write_them():
    scratch = project()
    scratch.write("./docs\\a.txt ", "é")
    assert scratch.read("docs/../docs/a.txt") == "é"
    assert scratch.paths() == ["docs/a.txt", "sums.py", "test_sums.py"]
    with pytest.raises(FileNotFoundError, match="The files are: docs/a.txt, sums.py"):
        scratch.read("sum.py")


@pytest.mark.parametrize(
    ("path", "text"),
    [("sums.py", None), ("sums.py", "\ud800"), ("sums.py", "x" * 200_001), (".", ""), ("a\0", "")],
    ids=range(5),
)
def test_a_refused_write_loses_nothing(path, text):
    scratch = project()
    with pytest.raises((TypeError, ValueError)):
        scratch.write(path, text)
    assert report(scratch) == "1 passed"


def test_every_run_sees_the_latest_edit_and_leaves_no_module_behind():
    scratch = project("return 3")
    assert report(scratch) == "FAILED test_two: assert two() == 2, but got 3\n1 failed"
    scratch.write("sums.py", "def two():\n    return 2\n")
    assert report(scratch) == "1 passed"
    assert "sums" not in sys.modules


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero (sums.py, line 2: return 1 / 0)"),
        ("return (", "FAILED test_sums.py: SyntaxError"),
        ("raise SystemExit", "FAILED test_two: SystemExit"),
        ("print('hi'); return 2", "The code printed:\nhi\n1 passed"),
    ],
)
def test_reports(body, expected):
    assert expected in report(project(body))


def test_an_endless_loop_is_stopped():
    assert "timed out" in report(project("while True: print('x')"), seconds=0.2)


def test_no_tests_and_tests_that_would_not_run_do_not_pass():
    assert report(Scratch({"a.py": ""})).startswith("Error: there are no tests")
    assert report(Scratch({"test_a.py": "async def test_a(): assert 0"})).endswith("1 failed")


def test_packages_and_data_files():
    test = "from shop.size import N\ndef test_n(): assert open('n.txt').read() == N"
    files = {"shop/size.py": "N = '3'", "n.txt": "3", "tests/test_size.py": test}
    assert report(Scratch(files)) == "1 passed"


def test_a_real_models_code_runs_only_once_it_is_approved(tmp_path):
    scratch, ran, asked, answers = project(), tmp_path / "ran", [], [False, False, True]
    with prompts.answering(lambda request: asked.append(request) or answers.pop(0)):
        with settings.using(REAL):
            assert report(scratch) == "1 passed"
            scratch.write("sums.py", f"open({str(ran)!r}, 'w').close()\ndef two(): return 2")
            assert "said no" in report(scratch)
        assert "said no" in report(scratch)  # Changing the model does not launder the code.
        assert not ran.exists()
        assert [report(scratch), report(scratch)] == ["1 passed"] * 2
    assert ran.exists()
    assert len(asked) == 3
    assert "+open(" in asked[0]["details"]
