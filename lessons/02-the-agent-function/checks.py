from looplab.exercises import exercise, expect, expect_started, saying, shown


def said_by(role, run):
    return "\n".join(str(m["content"]) for m in run.requests[0]["messages"] if m["role"] == role)


def expect_round_trip(run, question, answer):
    expect_started(run.sent, f"`{run.name}` does not ask the model yet.")
    expect(
        question in said_by("user", run),
        f"The question was {shown(question)}, but the prompt was {shown(said_by('user', run))}.",
    )
    expect(
        run.value == answer,
        f"The model said {shown(answer)}, but `{run.name}` returned {shown(run.value)}.",
    )


def expect_in_system_prompt(run, text, name):
    expect(
        text in said_by("system", run) or text not in said_by("user", run),
        f"You sent {name} in the `user` message, as if the customer had said it. It belongs in the "
        "system prompt, which is the `system=` argument of `ask_llm`.",
    )
    expect(
        text in said_by("system", run),
        f"The system prompt was {shown(said_by('system', run))}, which does not hold {name}. "
        "It is whatever you pass to `ask_llm` as `system=`.",
    )


@exercise("agent")
async def agent(attempt):
    for _ in range(2):
        question, answer = f"Do you sell {attempt.word()}?", f"Only {attempt.word()}."
        instructions = f"You work for {attempt.word()}."
        with attempt.replacing(INSTRUCTIONS=instructions):
            run = await attempt.run("agent", question, model=[saying(answer)])
        expect_round_trip(run, question, answer)
        expect_in_system_prompt(run, instructions, "`INSTRUCTIONS`")
        expect(
            run.recording.to_json()["steps"][0].get("kind") == "user",
            'The diagram does not start with the customer. Keep `trace("user", question)` first.',
        )
        expect(
            any(kind == "answer" for kind, _ in run.steps),
            'The diagram has no `answer` step. Call `trace("answer", answer)` before you return.',
        )
        expect(
            any(answer in str(step) for step in run.recording.to_json()["steps"] if "kind" in step),
            'The last step does not show the answer. Pass it in: `trace("answer", answer)`.',
        )
    return "This function will grow for the rest of the course."


@exercise("agent_with_news")
async def agent_with_news(attempt):
    instructions = f"You work for {attempt.word()}."
    with attempt.replacing(INSTRUCTIONS=instructions):
        for _ in range(2):
            question, answer, news = f"Any {attempt.word()}?", attempt.word(), attempt.word()
            run = await attempt.run("agent_with_news", question, news, model=[saying(answer)])
            expect_round_trip(run, question, answer)
            expect_in_system_prompt(run, news, "the news")
            expect_in_system_prompt(run, instructions, "`INSTRUCTIONS`")
            expect(
                attempt.get("INSTRUCTIONS") == instructions,
                "You changed `INSTRUCTIONS` itself, so old news would pile up. Make a new string.",
            )
