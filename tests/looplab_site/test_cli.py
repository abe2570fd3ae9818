import os
import subprocess
import sys
from pathlib import Path

from tests.looplab_site.courses import write_course


def looplab(*arguments, encoding):
    library = Path(__file__).parents[2] / "lib"
    return subprocess.run(
        [sys.executable, "-m", "looplab_site", *map(str, arguments)],
        env={**os.environ, "PYTHONIOENCODING": encoding, "PYTHONPATH": str(library)},
        capture_output=True,
        encoding=encoding,
    )


def test_output_survives_a_pipe_that_is_not_utf_8(tmp_path):
    done = looplab("check", write_course(tmp_path, {"é課": "No title"}), encoding="cp1252")
    assert done.stdout == "FAILED é\\u8ab2: cannot be read\n"
    assert "A lesson needs a title" in done.stderr
    assert "Traceback" not in done.stderr
