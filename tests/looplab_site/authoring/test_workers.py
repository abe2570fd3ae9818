import socket
import subprocess
import sys

import pytest

from looplab_site.authoring import workers
from looplab_site.authoring.checking import check_lesson
from looplab_site.course import load_course
from looplab_site.errors import BuildError
from tests.looplab_site.courses import code, line_of, write_course

STUCK, GONE = "import time; time.sleep(600)", "import os; os.write(2, b'Bye'); os._exit(3)"


def results(folder, *cells, **options):
    lessons = {f"a{n}": "# A\n" + code("x = 1") + code(cell) for n, cell in enumerate(cells)}
    lessons = load_course(write_course(folder, lessons)).lessons
    return [result for _, result in workers.each_lesson(check_lesson, lessons, **options)]


def test_a_lesson_that_blocks_is_reported_at_its_cell(tmp_path):
    [late] = results(tmp_path, STUCK, seconds=1)
    assert late.message == "This cell was still running after 1 seconds."
    assert line_of(late.place) == STUCK


@pytest.mark.parametrize("method", sorted({workers.START_METHOD, "spawn"}))
def test_a_lesson_cannot_change_or_end_a_later_ones_python(tmp_path, monkeypatch, method):
    monkeypatch.setattr(workers, "START_METHOD", method)
    meddles = "import json; assert vars(json).setdefault('mark', {0}) == {0}"
    first, gone, last = results(tmp_path, meddles.format(1), GONE, meddles.format(2))
    assert first[1] == last[1] == []
    assert (gone.message, line_of(gone.place)) == ("Python ended here, with status 3. Bye", GONE)


def test_a_python_that_cannot_start_says_why(tmp_path, monkeypatch):
    (tmp_path / "markdown_it.py").write_text("raise ImportError('Half installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(BuildError, match="(?s)Could not run the lessons.*Half installed"):
        results(tmp_path, "pass")


def test_a_lesson_does_not_outlive_the_command(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        hold = f"import socket\nsocket.create_connection({server.getsockname()}).recv(1)"
        write_course(tmp_path, {"a": "# A\n" + code(hold)})
        with subprocess.Popen([sys.executable, "-m", "looplab_site", "check", tmp_path]) as command:
            lesson, _ = server.accept()
            command.kill()
        with lesson:
            lesson.settimeout(20)
            assert lesson.recv(1) == b""
