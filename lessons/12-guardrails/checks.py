from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring


@exercise("careful_refund")
async def careful_refund(attempt):
    for allowed in (False, True):
        order_id, paid = attempt.number(), []
        with attempt.replacing(PAID=paid):
            run = await attempt.run("careful_refund", order_id, answers=[allowed])
        expect_started(run.asked, "Nobody is asked yet. Start with `await approve(...)`.")
        expect(
            str(order_id) in str(run.asked[0]),
            "The person cannot see which order they are approving. Put its number in the question.",
        )
        if allowed:
            expect(
                paid == [order_id],
                "The person said yes, so `approve` gave `True`, and the order should be refunded "
                f"once. It was refunded {len(paid)} times.",
            )
        else:
            expect(not paid, "The person said no, and the refund was paid anyway.")
        expect(
            run.value,
            f"After a {'yes' if allowed else 'no'}, the model is told nothing, so it may try again "
            "or guess. Return what happened.",
        )
    expect_docstring(attempt.get("careful_refund"))
    return "However the model is fooled, no money moves without a person's yes."


@exercise("order_tool_for")
def order_tool_for(attempt):
    mine, theirs, unknown = attempt.number(), attempt.number(), attempt.number()
    orders = {number: {"tea": attempt.word(), "status": "shipped"} for number in (mine, theirs)}
    with attempt.replacing(ORDERS=orders):
        tool = attempt.call("order_tool_for", [mine])
        expect(callable(tool), f"`order_tool_for` returned {shown(tool)}, not a function.")
        other_tool = attempt.call("order_tool_for", [theirs])
        refusal = attempt.call(tool, theirs)
        expect_started(
            orders[theirs]["tea"] not in str(refusal), "The tool still shows other people's orders."
        )
        expect(refusal, f"For someone else's order you gave {shown(refusal)}. Return an error.")
        for own_tool, number in [(tool, mine), (other_tool, theirs)]:
            own = attempt.call(own_tool, number)
            expect(own == orders[number], f"For the customer's own order you gave {shown(own)}.")
        missing = str(attempt.call(tool, unknown)).replace(str(unknown), str(theirs))
        expect(
            missing == str(refusal),
            "Your errors give away which order numbers exist. Answer in the same way for someone "
            "else's order and for no order.",
        )
    expect_docstring(tool)
