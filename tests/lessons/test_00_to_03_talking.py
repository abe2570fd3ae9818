"""What lessons 0 to 3 say will happen, happens."""

import os
import re
import shutil
import subprocess
import sys
import threading

import pytest

from practice_model.api.server import make_server
from tests.lessons.reading import ADMITS, assert_suggestions, course, says, solved


def test_start_here():
    run = solved("00-start-here")
    assert run.cell("Welcome").text == "Welcome to Teapot Lane\n"
    assert run.cell("shop.upper()").value == "TEAPOT LANE"
    assert run.cell("await brew").value == "Your sencha is ready."
    assert run.cell("text[0]").value == "{"
    assert run.cell("print(pour").text == "2 cups of sencha\n" * 2
    assert [step["type"] for step in run.cell('trace("user"').trace["steps"]][:3] == [
        "user",
        "tool",
        "answer",
    ]


def test_one_call():
    run = solved("01-one-call")
    plain = run.cell('message["content"]').value
    assert run.cell("def text_of").value == plain
    pirate = run.cell("Talk like a pirate").value
    assert "Tokyo" in plain and "Tokyo" in pirate
    assert says(pirate, "arr|matey|ahoy") and not says(plain, "arr|matey|ahoy")
    assert '"role": "assistant"' in run.cell("indent=2").text
    assert run.cell("12 times 12").value.strip(".") == "144"

    def with_system(system):
        return run.execute(f'await ask_llm("What is the capital of Japan?", {system!r})').value

    assert with_system("Answer in capital letters.") == plain.upper()
    assert with_system("Answer in one word.").strip(".") == "Tokyo"
    assert_suggestions(
        run,
        {
            "What is the capital of Kenya?": "Nairobi",
            "What is a token?": "piece of (text|a word)",
            "Write me a sonnet.": "real model",
        },
    )


@pytest.mark.parametrize("language", ["sh", "py"])
def test_one_call_in_a_terminal(language):
    if language == "sh" and not shutil.which("curl"):
        pytest.skip("curl is not installed")
    prose = "\n".join(cell.source for cell in course().lesson("01-one-call").cells)
    code = re.search(rf"```{language}\n(.*?)```", prose, re.DOTALL)[1]
    with make_server("127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}/v1"
        names = {"LLM_BASE_URL": address, "LLM_API_KEY": "any", "LLM_MODEL": "practice"}
        environment = {**os.environ, **names, "NO_PROXY": "127.0.0.1"}
        program = "sh" if language == "sh" else sys.executable
        done = subprocess.run([program, "-c", code], env=environment, capture_output=True)
        server.shutdown()
    assert b"Tokyo" in done.stdout, done.stderr


def test_the_agent_function():
    run = solved("02-the-agent-function")
    assert says(run.cell('await ask_llm("When does the shop open?")').value, ADMITS)
    assert "9 am" in run.cell('open?", system=INSTRUCTIONS').value
    assert "4 euros" in run.cell("How much does delivery cost?").value
    assert says(run.cell("Where is order 1042?").value, ADMITS)
    assert_suggestions(
        run,
        {
            "When do you close?": "5 pm",
            "What does delivery cost?": "4 euros",
            "Do you sell coffee?": ADMITS,
        },
    )
    run.execute('INSTRUCTIONS += "\\nThe owner is called Ines."')
    assert "Ines" in run.interact(answers=["Who is the owner?"]).text


def test_conversation():
    run = solved("03-conversation")
    assert "60" in run.cell('ask_llm("What is 15').value
    alone = run.cell('ask_llm("Now divide').value
    assert says(alone, ADMITS) and "12" not in alone
    by_hand = run.cell("It is 60.")
    assert "12" in by_hand.value
    assert "20" in run.execute(by_hand.cell.source.replace("60", "100")).value

    talk = run.cell("my name is Priya")
    assert [len(request["messages"]) for request in talk.requests] == [2, 4, 6]
    assert "5 pm" in talk.text and "Priya" in talk.text.splitlines()[-1]
    assert "Priya" not in run.cell("del messages[1:]").value

    chat = run.interact()
    assert chat.error is None and chat.suggestions[-1] == "bye"
    _, favourite, just_asked = chat.text.splitlines()
    assert "oolong" in favourite and "favourite tea" in just_asked
