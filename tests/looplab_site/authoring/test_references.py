import pytest

from looplab_site.authoring.references import missing_from_site
from looplab_site.course import load_course
from tests.looplab_site.courses import code, write_course


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (code("import yaml"), "no module `yaml`"),
        (code("def never():\n    from rich.text import Text"), "no module `rich`"),
        (code("%%time\nimport jinja2"), "no module `jinja2`"),
        (code("import importlib\nimportlib.import_module('yaml')"), "no module `yaml`"),
        (code("%matplotlib inline"), "no module `matplotlib`"),
        (code("%load_ext autoreload\n%load_ext rich"), "no module `rich`"),
        (code("import tkinter"), "browser's Python has no `tkinter`"),
        ('<video src="a.mp4"></video>', "does not show `<video>`"),
        ('<img width=9 src="fig/a.png">', "no picture `fig/a.png`"),
        ('<a href="gone.pdf">Notes</a>', "`gone.pdf` is not published"),
        (code("try:\n    import yaml\nexcept ImportError:\n    yaml = None"), None),
        (code("%%writefile mine.py\nN = 1") + code("import mine, sqlite3, IPython.display"), None),
        ("`<video>` and a note[^1]\n\n[^1]: Here", None),
    ],
)
def test_what_the_site_lacks_is_reported(tmp_path, text, words):
    [lesson] = load_course(write_course(tmp_path, {"a": f"# A\n\n{text}"})).lessons
    found = [problem.message for problem in missing_from_site(lesson, ["a"])]
    assert [words in message for message in found] == ([True] if words else [])
