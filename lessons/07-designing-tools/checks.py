from looplab.exercises import exercise, expect, expect_started, shown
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
