import json
from contextlib import suppress

from looplab.exercises import Mistake, exercise, expect, expect_started, saying, shown
from looplab.exercises.expectations import roles


def expect_told(messages, bad, problem):
    """The request after a bad reply ends with that reply, and then a user message about it."""
    told = [at for at, message in enumerate(messages) if problem in str(message.get("content"))]
    wrote = [at for at, m in enumerate(messages) if bad["content"] in str(m.get("content"))]
    expect(
        told,
        "You asked again without saying what was wrong, so the model would repeat itself. "
        "Append the problem as a user message.",
    )
    expect(wrote, "You told the model the problem, but not what it had written. Append its reply.")
    expect(
        messages[told[-1]]["role"] != "assistant",
        "You sent the problem with the role `assistant`, as if the model had said it. "
        "It is yours to say, so give it the role `user`.",
    )
    expect(
        messages[told[-1]]["role"] == "user",
        f"You sent the problem with the role `{messages[told[-1]]['role']}`. Give it the role "
        "`user`, so that it is the next thing for the model to answer.",
    )
    expect(
        told[-1] >= wrote[-1],
        "You put the problem before the reply that it is about. Append the reply first, so that "
        "the problem is the last thing that the model reads.",
    )
    expect(
        any(messages[at]["role"] == "assistant" for at in wrote) and told[-1] == len(messages) - 1,
        f"Your next request held {roles(messages)}. It should end with the model's own reply, "
        "as it came, and then the problem.",
    )


@exercise("extract")
async def extract(attempt):
    email = f"This is {attempt.word()}."
    ticket = {"name": attempt.word(), "order_id": attempt.number(), "wants_refund": False}
    good = saying(json.dumps(ticket))
    chatty = saying(f"Here you go: {attempt.word()}")
    mistyped = saying(json.dumps({**ticket, "order_id": "unknown"}))

    for replies in ([good], [chatty, good], [mistyped, chatty, good]):
        run = await attempt.run("extract", email, model=replies, tolerant=True)
        expect_started(run.sent or run.error, "`extract` does not ask the model yet.")
        expect(
            not isinstance(run.error, json.JSONDecodeError) or run.error.doc != chatty["content"],
            "The reply was not JSON, and `json.loads` crashed on it. Ask `problem_with` first.",
        )
        expect(
            len(run.sent) <= len(replies),
            "The model sent a good ticket, and you asked again. Return the ticket as soon as "
            "`problem_with` gives `None` for the text of the newest reply.",
        )
        run.expect_clean()
        expect(email in json.dumps(run.requests[0]), "The email was not in your request.")
        expect(
            len(run.sent) == len(replies),
            f"After a bad reply you returned {shown(run.value)}. "
            "Ask again while there is a problem.",
        )
        for bad, request in zip(replies, run.requests[1:], strict=False):
            expect_told(request["messages"], bad, attempt.get("problem_with")(bad["content"]))
        expect(
            run.value == ticket,
            f"You returned {shown(run.value)}. Return the good ticket as a dict: {shown(ticket)}.",
        )

    run = await attempt.run("extract", email, tries=2, model=[chatty] * 5, tolerant=True)
    expect(
        len(run.sent) == 2,
        f"With `tries=2` and a hopeless model, you asked {len(run.sent)} time(s). "
        "Ask exactly twice.",
    )
    expect(
        isinstance(run.error, ValueError),
        f"Every try failed. {run.crash or f'`extract` returned {shown(run.value)}.'} "
        "It should raise `ValueError`, so that no bad ticket reaches the database.",
    )
    return "Ask, check, explain, ask again: it works for anything that you can check."


@exercise("is_grounded")
def is_grounded(attempt):
    number = attempt.number()
    email = f"I ordered 2 packs. Where is order #{number}?"

    def verdict(order_id, text=email):
        return attempt.call("is_grounded", {"name": "Mei", "order_id": order_id}, text)

    expect_started(verdict(number) is not None, "`is_grounded` does not return a verdict yet.")
    plain, other = f"Is {number} late?", attempt.number()
    missed = f"You said that {number} is not in {shown(plain)}."
    if not verdict(number, plain):
        # Only code that compares the two as they are can find the number once it is text.
        with suppress(Mistake):
            if verdict(str(number), plain) and not verdict(str(other), plain):
                missed += " Take care: `order_id` is an `int`, not text."
        raise Mistake(missed)
    expect(
        verdict(number),
        f"You said that {number} is not in {shown(email)}. Numbers can touch punctuation.",
    )
    expect(not verdict(other), f"You passed {other}, which is not in {shown(email)}.")
    expect(
        not verdict(number // 10), f"You passed {number // 10}, which is only a part of {number}."
    )
    expect(
        verdict(None),
        "You failed an `order_id` of `None`. "
        "That is the model saying honestly that it does not know.",
    )
