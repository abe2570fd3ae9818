from pathlib import Path

import nbformat
from nbclient import NotebookClient

import looplab
from looplab import tracing
from looplab.hosts import notes
from tests.looplab.lab import PRELUDE

EMPTY_REPLY = """
from looplab.client import routing
from looplab.http import Response

async def provider(request):
    return Response.of(200, {"choices": [{"message": {"role": "assistant", "content": ""}}]})

routing.over_network = provider
connect("http://127.0.0.1:9/v1", "weak")
"""


def test_cells_behave_the_same_in_desktop_jupyter(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(Path(looplab.__file__).parents[1]))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    sources = [
        PRELUDE + "print((await reply())['message']['content'])",
        "from looplab.errors import NotYet\nraise NotYet('Solve it first.')",
        "limit_calls(2)\nwhile True:\n    try: await post()\n    except: pass",
        "%%capture\nprint(1)",
        "post()",
        "await pyfetch(LLM_BASE_URL, json={})",
        "import openai\ncreate = openai.OpenAI().chat.completions.create\n"
        "print(create(model=LLM_MODEL, messages=QUESTION).choices[0].message.content)",
        EMPTY_REPLY + "await post()\nraise RuntimeError('The reply is empty.')",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    failed = []
    NotebookClient(
        notebook,
        allow_errors=True,
        timeout=120,
        on_cell_error=lambda cell_index, **_: failed.append(cell_index),
    ).execute()
    outputs = (cell.outputs for cell in notebook.cells)
    first, not_yet, endless, captured, forgotten, slip, sdk, weak = outputs

    assert "5" in first[-1].text
    assert first[0].data[tracing.MIME_TYPE]["status"] == "done"
    assert [output.data["text/plain"] for output in not_yet] == ["Not yet\nSolve it first."]
    assert endless[-1].traceback == ["TooManyCalls: Stopped at the limit of 2 model calls."]
    assert captured == []
    assert "await post" in forgotten[-1].data[notes.MIME]["text"]
    assert "json.dumps" in slip[0].evalue and "arguments.py" not in "".join(slip[0].traceback)
    assert "5" in sdk[-1].text and len(sdk[0].data[tracing.MIME_TYPE]["calls"]) == 1
    assert [o.traceback for o in weak if "traceback" in o] == [
        ["RuntimeError: The reply is empty."]
    ]
    assert "It is empty." in weak[-1].data[notes.MIME]["text"]
    assert failed == [2, 5, 7]
