import math

from looplab.exercises import exercise, expect, expect_started, saying, shown


@exercise("ask_llm")
async def ask_llm(attempt):
    for _ in range(2):
        prompt = f'What does "{attempt.word()}" mean?'
        system, answer = f"Talk like a {attempt.word()}.", f"It means {attempt.word()}."
        run = await attempt.run("ask_llm", prompt, system=system, model=[saying(answer)])
        expect_started(run.sent, "`ask_llm` does not send a request yet.")
        expect(
            run.sent[0].headers.get("authorization"),
            "Your request has no key, so a real provider would refuse it. Pass `headers=HEADERS`.",
        )
        expect("messages" in run.requests[0], "POST your messages to `/chat/completions`.")
        sent = [(message["role"], message["content"]) for message in run.requests[0]["messages"]]
        expect(
            ("user", prompt) in sent,
            f"`ask_llm` was given the prompt {shown(prompt)}, but no `user` message held it.",
        )
        expect(
            ("system", system) in sent,
            f"`ask_llm` was given `system=`{shown(system)}, but no `system` message held it.",
        )
        expect(
            sent[0][0] == "system",
            f"Your first message is a `{sent[0][0]}` one. The system message goes first.",
        )
        expect(len(sent) == 2, f"You sent {len(sent)} messages. Send only these two.")
        expect(run.value is not None, "The model replied, but `ask_llm` did not `return` anything.")
        expect(
            not isinstance(run.value, dict | list),
            f"You returned {shown(run.value)}, which is not text. The text is the `content` of "
            '`data["choices"][0]["message"]`.',
        )
        expect(
            run.value == answer,
            f"The model said {shown(answer)}, but `ask_llm` returned {shown(run.value)}.",
        )
    return "Text in, text out. Everything else in the course is built on this."


@exercise("cost")
def cost(attempt):
    for input_price, output_price in [(2, 8), (0.5, 3)]:
        sent, received = attempt.number(), attempt.number()
        usage = {"prompt_tokens": sent, "completion_tokens": received}
        data = {"usage": {**usage, "total_tokens": sent + received}}
        got = attempt.call("cost", data, input_price, output_price)
        parts = (sent * input_price, received * output_price)
        right = sum(parts) / 1_000_000
        expect_started(got is not None, "`cost` does not return a number yet.")
        expect(isinstance(got, int | float), f"`cost` should return a number, not {shown(got)}.")
        expect(
            not math.isclose(got, right * 1_000_000),
            "That is a million times too much. The prices are for a million tokens.",
        )
        expect(
            not any(math.isclose(got, one + other / 1e6) for one, other in (parts, parts[::-1])),
            f"{shown(got)} is far too much. Divide both parts by a million, not only one.",
        )
        expect(
            math.isclose(got, right, rel_tol=0.01),
            f"You returned {got:.6f}, but {sent} tokens sent at {input_price} a million and "
            f"{received} received at {output_price} a million cost {right:.6f}.",
        )
    return "One call costs a fraction of a cent. An agent makes many."
