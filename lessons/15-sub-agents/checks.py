import asyncio

from looplab.exercises import calling, exercise, expect, expect_started, saying, shown, tool_call
from looplab.exercises.expectations import expect_docstring, roles


@exercise("ask_librarian")
async def ask_librarian(attempt):
    for _ in range(2):
        question, answer = f"What about {attempt.word()}?", f"It is {attempt.word()}."
        script = [calling(tool_call("read_handbook", {})), saying(answer)]
        run = await attempt.run("ask_librarian", question, model=script)
        expect_started(run.sent, "`ask_librarian` does not run an agent yet.")
        first = run.requests[0]
        offered = [tool["function"]["name"] for tool in first.get("tools", [])]
        expect(
            offered == ["read_handbook"],
            f"The librarian was offered {shown(offered)}. "
            "Give it only `read_handbook`, the one tool that its job needs.",
        )
        expect(
            attempt.get("LIBRARIAN") in first["messages"][0]["content"],
            "The first message does not hold the librarian's own instructions, `LIBRARIAN`.",
        )
        expect(
            len(first["messages"]) == 2,
            f"The librarian's list began as {roles(first['messages'])}. It should start afresh "
            "each time, with its instructions and the question.",
        )
        expect(
            question in first["messages"][1]["content"],
            f"The librarian was asked {shown(first['messages'][1]['content'])}, not the "
            "`question`.",
        )
        expect(
            run.value == answer,
            f"Return only the librarian's answer, {shown(answer)}, not {shown(run.value)}.",
        )
    expect_docstring(attempt.get("ask_librarian"))
    return "An agent inside a tool inside an agent, and the loop did not change."


@exercise("ask_all")
async def ask_all(attempt):
    questions, events = [attempt.word() for _ in range(3)], []

    async def librarian(question):
        expect(question in questions, f"Ask one question at a time, not {shown(question)}.")
        events.append("start")
        for _ in range(10 - 3 * questions.index(question)):  # the first one finishes last
            await asyncio.sleep(0)
        events.append("end")
        return question.upper()

    with attempt.replacing(ask_librarian=librarian):
        run = await attempt.run("ask_all", questions)
    expect_started(events, "`ask_all` does not await `ask_librarian` yet.")
    expect(
        events.count("start") == 3,
        f"There were 3 questions, and you asked {events.count('start')}. Ask each one once.",
    )
    expect(
        events[:3] == ["start"] * 3,
        "The librarians worked one after another. Start them all before you wait for any.",
    )
    expect(
        isinstance(run.value, list | tuple) and list(run.value) == [q.upper() for q in questions],
        f"For {shown(questions)} you returned {shown(run.value)}. Return a list with one answer "
        "for each question, in the same order.",
    )
