import inspect

from looplab.exercises import calling, exercise, expect, expect_started, saying, shown, tool_call
from looplab.exercises.expectations import expect_docstring


@exercise("delivery")
def delivery(attempt):
    hint = getattr(attempt.get("delivery"), "__annotations__", {}).get("speed")
    expect(
        not isinstance(hint, list), 'A plain list is not a type hint. Write `Literal["...", ...]`.'
    )
    described = attempt.call("schema_for", attempt.get("delivery"))["function"]
    expect_started(described["description"], "`delivery` has no docstring yet, as its first line.")
    expect(
        len(described["description"].split()) >= 3,
        "That docstring is too short to choose a tool by. Say in a sentence what it tells you.",
    )
    speed = described["parameters"]["properties"].get("speed", {})
    offered = [one for part in speed.get("anyOf", [speed]) for one in part.get("enum", [])]
    expect(
        offered,
        "`speed` has no enum, so the model has to guess the speeds. List them with `Literal`.",
    )
    expect(
        sorted(offered, key=str) == ["express", "standard"],
        f"The enum offers {shown(offered)}. It should list the two speeds that are in `PRICES`.",
    )
    for name, price in [("standard", 4), ("express", 9)]:
        result = attempt.call("delivery", speed=name)
        expect(
            str(price) in str(result),
            f"For {name} delivery you returned {shown(result)}. It costs {price}.",
        )
    wrong = attempt.word()
    error = str(attempt.call("delivery", speed=wrong)).lower()
    expect(
        "standard" in error and "express" in error,
        f"For the speed {shown(wrong)}, the model would read {shown(error)}. "
        "Name both speeds, so that it can correct itself.",
    )
    return "A model can now find this tool, fill it in, and recover from a slip."


@exercise("cancel_order")
def cancel_order(attempt):
    packed, shipped, delivered, unknown = (attempt.number() for _ in range(4))
    statuses = {packed: "being packed", shipped: "shipped", delivered: "delivered"}
    orders = {number: {"tea": "assam", "total": 5, "status": s} for number, s in statuses.items()}
    with attempt.replacing(ORDERS=orders):
        result = attempt.call("cancel_order", packed)
        expect(
            isinstance(orders.get(packed), dict),
            'The order itself is gone from `ORDERS`. Change only its `"status"`.',
        )
        expect_started(
            orders[packed]["status"] == "cancelled",
            'An order that was being packed does not have the status `"cancelled"` yet.',
        )
        expect(result, "The order was cancelled, but the model is told nothing. Return a sentence.")
        for number in (shipped, delivered):
            status, result = statuses[number], attempt.call("cancel_order", number)
            expect(
                orders[number]["status"] == status,
                f"You changed an order that was already {status}. The docstring is only advice "
                "to the model. Your code has to enforce the rule.",
            )
            expect(not isinstance(result, Exception), "You returned an exception. Return a string.")
            expect(
                status in str(result),
                f"You returned {shown(result)}. The error should say that it is {status}.",
            )
        expect(
            attempt.call("cancel_order", unknown),
            "For an unknown order you returned nothing. Return an error.",
        )
        expect(unknown not in orders, "Cancelling an unknown order added it to `ORDERS`.")
    expect_docstring(attempt.get("cancel_order"))


@exercise("own_loop")
async def own_loop(attempt):
    expect_started(
        attempt.get("agent_loop") is not attempt.get("our_loop"),
        "`agent_loop` is still ours. Define yours in this cell, under that name.",
    )
    parameters = inspect.signature(attempt.get("agent_loop")).parameters
    expect(
        "functions" not in parameters,
        "Your loop still takes `functions`. Give it the first line of ours.",
    )
    results, answer, ran = {attempt.word(): attempt.word() for _ in range(3)}, attempt.word(), []

    def look_up(key: str):
        """Look up a key."""
        ran.append(key)
        return results[key]

    def asking(*keys):
        return calling(*(tool_call("look_up", {"key": key}) for key in keys), text="Let me look.")

    async def play(tools, replies, **options):
        messages = [{"role": "user", "content": "Hello"}]
        run = await attempt.run("agent_loop", messages, tools, model=replies, **options)
        expect(run.sent, "Your loop did not call the model.")
        return run, messages

    first, second, third = results
    replies = [asking(first, second), asking(third), saying(answer)]
    run, messages = await play([look_up], replies, temperature=0.5)
    expect(
        all(each.get("tools") == [attempt.call("schema_for", look_up)] for each in run.requests),
        "Every request must offer `schema_for(tool)` for each of the `tools`.",
    )
    expect(
        all(each.get("temperature") == 0.5 for each in run.requests),
        "Your loop was given `temperature=0.5`, and a request did not have it. "
        "Pass `**options` on to `chat`.",
    )
    expect(
        ran == list(results) and all(each in str(run.requests[-1]) for each in results.values()),
        "The model made three tool calls in two replies. Run each once, and append its result.",
    )
    expect(
        run.value == answer,
        f"The model answered {shown(answer)}, but your loop returned {shown(run.value)}.",
    )
    expect(
        answer in str(messages[-1]),
        "The answer is not at the end of `messages`, so a follow-up would not see it.",
    )
    run, _ = await play([], [saying(answer)])
    expect("tools" not in run.requests[0], "With no tools, leave `tools` out of the request.")
    run, _ = await play([look_up], [asking(first) for _ in range(6)], max_turns=3)
    expect(len(run.sent) == 3, f"With `max_turns=3`, it called the model {len(run.sent)} times.")
    expect(
        isinstance(run.value, str) and run.value,
        f"When the turns ran out, your loop returned {shown(run.value)}. Return a sentence.",
    )
    return "From here on, the loop in your agent is the one that you wrote."
