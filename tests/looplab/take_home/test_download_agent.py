import pytest

from looplab import hosts
from looplab.hosts.headless import HeadlessHost
from looplab.take_home import MIME_TYPE, download_agent

AGENT = "# agent.py\nINSTRUCTIONS = 'é'\nasync def respond(messages, text):\n    return text\n"


def offered(*cells):
    """The file, if there is one, and all that was said."""
    notebook = HeadlessHost()
    notebook.notebook_cells = lambda: list(cells)
    with hosts.using(notebook):
        download_agent()
    said = "\n".join(output["text/plain"] for output in notebook.outputs)
    return notebook.outputs[-1].get(MIME_TYPE, {}).get("source"), said


def test_only_marked_cells_go_in_less_what_needs_a_notebook():
    extra = (
        "  \n#agent.py: mine\r\nfrom looplab import check, trace as log\r\nimport math\r\n"
        "X = 'ü'; needs('a')\r\nawait check('a')\r\n"
        "print(await respond(\r\n[], 'hi'))\r\nY = math.pi"
    )
    source, said = offered(AGENT, "UNMARKED = 1", extra)
    assert "# mine\nlog = trace\nX = 'ü'; pass\nY = math.pi" in source
    assert "UNMARKED" not in source
    assert "import looplab" not in source and "from looplab" not in source
    assert "`print(await respond(`" in said


@pytest.mark.parametrize(
    ("cells", "advice"),
    [
        (["x = 1"], "No cell starts with"),
        ([AGENT + "def f(:"], "Line 5 of the cell that starts `# agent.py`"),
        ([AGENT + "%pip install x"], "not plain Python"),
        ([AGENT + "def f(): return helper()", "def helper(): pass"], "`helper`"),
        ([AGENT + "from looplab import faults\ndef f(): faults()"], "`faults`"),
        ([AGENT.replace("respond", "reply")], "`respond`"),
        ([AGENT + f"KEY = 'sk-proj-{'aB3dE6gH9k' * 5}'"], "API key"),
    ],
)
def test_what_would_fail_at_home_is_named_here(cells, advice):
    source, said = offered(*cells)
    assert source is None
    assert advice in said
