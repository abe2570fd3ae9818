import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import looplab
from looplab.providers import settings
from looplab.providers.endpoint import PRACTICE, Endpoint
from tests.looplab.lab import PRELUDE
from tests.looplab.loopback import say_hello, serving

KEY = "p3Hs8Kd1Wq6Zr9Tn4Yb7Fc2J"


def script(source, **environment):
    library = str(Path(looplab.__file__).parents[1])
    environment = {**os.environ, "PYTHONPATH": library, **environment}
    command = [sys.executable, "-c", PRELUDE + source]
    return subprocess.run(
        command, env=environment, input="tea\ny\n", text=True, capture_output=True
    )


def test_imported_names_follow_connect_within_the_cell(lab):
    with serving(say_hello) as server:
        choice = lab.run(f'connect(" {server.url}/chat/completions ", "big")\nawait reply()')
    assert choice["message"]["content"] == "Hello"
    assert (lab.names["LLM_BASE_URL"], lab.names["LLM_MODEL"]) == (server.url, "big")


def test_a_name_that_the_learner_set_is_left_alone(lab):
    lab.run('LLM_MODEL = "my own"')
    lab.endpoint = Endpoint("http://127.0.0.1:1/v1", "big")
    assert lab.run("LLM_BASE_URL, LLM_MODEL") == ("http://127.0.0.1:1/v1", "my own")


def test_an_address_built_before_a_change_is_pointed_out(lab):
    lab.run('URL = f"{LLM_BASE_URL}/models"')
    lab.endpoint = Endpoint("http://127.0.0.1:1/v1", "big")
    lab.run("await pyfetch(URL)")
    assert "This went to the practice model" in lab.notes[0]


def test_the_key_stays_with_its_address(lab):
    with serving(say_hello) as first, serving(say_hello) as second:
        lab.endpoint = Endpoint(first.url, "small", key=KEY)
        lab.run('connect(LLM_BASE_URL, "big")\nawait post()')
        lab.run(f'connect("{second.url}", "big", LLM_API_KEY)\nawait post()')
    assert KEY in first.seen[0].headers["Authorization"]
    assert KEY not in str(second.seen[0].headers)
    assert KEY not in lab.names["LLM_API_KEY"] + repr(lab.endpoint)


def test_a_refused_connect_changes_nothing(lab):
    with pytest.raises(ValueError, match="model"):
        lab.run('connect("http://127.0.0.1:1", " ")')
    assert lab.endpoint == PRACTICE


def test_a_script_takes_its_endpoint_from_the_environment():
    with serving(say_hello) as server, serving(say_hello) as other:
        done = script(
            f"""
print(asyncio.run(reply())["message"]["content"], LLM_API_KEY == "{KEY}")
print(asyncio.run(ask("Which?", ["coffee"])), asyncio.run(approve("Sure?")))
connect("{other.url}", "other")
asyncio.run(post())
""",
            LLM_BASE_URL=f"{server.url}/",
            LLM_MODEL="big",
            LLM_API_KEY=f"{KEY}\n",
        )
    assert done.stderr == ""
    assert done.stdout.startswith("Hello True\nWhich?")
    assert done.stdout.endswith("tea True\n")
    assert server.seen[0].headers["Authorization"] == f"Bearer {KEY}"
    assert b'"big"' in server.seen[0].body
    assert KEY not in str(other.seen[0].headers)


def test_a_bad_environment_is_named(monkeypatch):
    monkeypatch.setenv("LLM_BASE_URL", "ftp://127.0.0.1")
    with pytest.raises(ValueError, match="environment variables LLM_BASE_URL"):
        settings.current()


def test_only_the_browser_package_imports_browser_modules():
    package = Path(looplab.__file__).parent
    statement = re.compile(r"^ *(import|from) (js|pyodide)\b", re.MULTILINE)
    users = [file for file in package.rglob("*.py") if statement.search(file.read_text("utf-8"))]
    assert {file.parent.name for file in users} == {"browser"}
