import json
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest

from looplab.take_home import MIME_TYPE
from looplab.take_home.agent_calls import RESPOND
from looplab.take_home.agent_file import agent_for, source_of
from practice_model.api import server
from practice_model.api.reply import json_reply
from tests.lessons.at_home import chat_with
from tests.lessons.reading import ADMITS, says, solved, tools_used
from tests.looplab.take_home.projects import taken_home

KEY = "not-a-real-key-0123456789"


@pytest.fixture(scope="module")
def run():
    return solved("17-take-it-home")


@contextmanager
def serving(on_request=None):
    with server.make_server("127.0.0.1", 0, on_request) as model:
        threading.Thread(target=model.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{model.server_port}/v1"
        model.shutdown()


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


def solved_sources(run):
    return [result.cell.source for result in run.cells]


@pytest.fixture
def agent(run, tmp_path):
    path = tmp_path / "agent.py"
    path.write_text(source_of(agent_for(RESPOND, solved_sources(run))), encoding="utf-8")
    return path


def test_in_the_notebook(run):
    assert run.cell("def pretend_ping").value["status"] == "unknown"
    assert tools_used(run.cell('await respond(messages, "Remember')) == [["remember"], []]
    assert says(run.execute("recall('tea')").text, "oolong")
    assert MIME_TYPE in run.cell("download_agent()").outputs[-1]
    assert says(run.execute("ping('-f')").value, "not a host name")
    assert round(1 / 0.99**100) == 3


def test_suggestions_where_no_program_can_start(run):
    run.execute("""
        def run_program(command, shell=False):
            raise OSError("emscripten does not support processes")
    """)
    asked, pinged = (run.interact("", [prompt]) for prompt in run.suggestions())
    assert "oolong" in asked.text
    assert says(pinged.text, "could not.*does not support processes")


def test_the_project_has_their_memory_and_no_code_that_the_agent_does_not_use(run, tmp_path):
    agent = taken_home(run, tmp_path) / "agent.py"
    assert says(
        chat_with(agent, "What is my favourite tea?"), r"\[tool\] recall.*\nagent> .*oolong"
    )
    source = agent.read_text("utf-8")
    assert source.count("async def chat(") == 1
    assert not says(source, "get_order|check_stock|pretend_ping|USAGE")


def test_memory_starts_empty_and_outlasts_the_program(agent, address):
    question, fact = "What is my favourite tea?", "Remember that my favourite tea is oolong."
    first = chat_with(agent, question, fact, "quit", LLM_BASE_URL=address).split("you>")
    assert "oolong" not in first[1]
    assert says(first[1], f"{ADMITS}|nothing")
    assert agent.with_name("memory.sqlite3").exists()
    assert says(chat_with(agent, question, LLM_BASE_URL=address), "agent> .*oolong")


@pytest.mark.skipif(not shutil.which("ping"), reason="this computer has no ping program")
def test_the_ping_is_real(agent, address):
    assert says(chat_with(agent, "Ping 127.0.0.1", LLM_BASE_URL=address), r"agent> .*\bup\b")


def test_the_shell_runs_only_after_a_yes(agent, address):
    request = 'Run the command "echo hello"'
    _, refused, allowed, _ = chat_with(
        agent, request, "n", request, "y", LLM_BASE_URL=address
    ).split("you>")
    assert says(refused, r"echo hello\nAllow it\? .*agent> .*said no")
    assert says(allowed, r"Allow it\? .*agent> .*output.*hello")


def test_the_optional_tool_can_go_home_too(run, agent, address):
    extra = f"# agent.py\n{run.cell('def read_file').cell.source}\nTOOLS.append(read_file)"
    agent.write_text(source_of(agent_for(RESPOND, [*solved_sources(run), extra])), "utf-8")
    agent.with_name("notes").mkdir()
    (agent.with_name("notes") / "cat.txt").write_text("The cat is called Mog.")
    assert "Mog" in chat_with(agent, "Read cat.txt", LLM_BASE_URL=address)


def test_settings_are_taken_as_people_paste_them(agent):
    sent = []
    with serving(lambda method, path, body, reply: sent.append((path, json.loads(body)))) as url:
        pasted = {"LLM_BASE_URL": f' "{url}/chat/completions/" ', "LLM_MODEL": "big "}
        chat_with(agent, "Hello", **pasted, LLM_REASONING_EFFORT="none")
    [(path, body)] = sent
    assert (path, body["model"], body["reasoning_effort"]) == (
        "/v1/chat/completions",
        "big",
        "none",
    )


@pytest.mark.parametrize("status", [200, 401])
def test_an_error_is_shown_without_the_key_and_the_chat_goes_on(
    agent, address, status, monkeypatch
):
    agent.write_text(agent.read_text("utf-8").replace("[0.5, 1, 2, 4, 8]", "[0]"), "utf-8")
    tries = 2 if status == 200 else 1
    replies = [json_reply({"error": {"message": f"Wrong key {KEY}"}}, status)] * tries
    answer = server.handle
    monkeypatch.setattr(
        server, "handle", lambda *a, **k: replies.pop() if replies else answer(*a, **k)
    )
    shown = chat_with(agent, "Hello", "What is 6 times 7?", LLM_BASE_URL=address, LLM_API_KEY=KEY)
    assert "Wrong key [your key]" in shown
    assert says(shown, "agent> .*42")


def test_at_home_it_waits_as_long_as_the_server_asks(agent, address, monkeypatch):
    replies = [json_reply({"error": {"message": "Slow down"}}, 429)]
    replies[0].headers["Retry-After"] = "0.7"
    answer = server.handle
    monkeypatch.setattr(
        server, "handle", lambda *a, **k: replies.pop() if replies else answer(*a, **k)
    )
    shown = chat_with(agent, "What is 6 times 7?", LLM_BASE_URL=address)
    assert says(shown, r"again in 0\.7 s\.\nagent> .*42")


def test_with_no_model_running_it_says_how_to_start_one(agent):
    agent.write_text(agent.read_text("utf-8").replace("[0.5, 1, 2, 4, 8]", "[0]"), "utf-8")
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        assert "python practice_model.pyz" in chat_with(agent, "Hello", LLM_BASE_URL=url)
