import json

from looplab.exercises import exercise, expect, expect_started, shown


@exercise("serve")
def serve(attempt):
    pour = attempt.get("pour")
    for order in [{"tea": attempt.word(), "cups": 3}, {"cups": 12, "tea": attempt.word()}]:
        text = json.dumps(order)
        served = attempt.call("serve", text)
        expect_started(served is not None, "`serve` returns `None`. It needs to `return` a result.")
        expect(served != order, "You made the dict. Now pass it to `pour`, with `**` before it.")
        expect(served != pour(*order), "One `*` passes the dict's keys. Use two: `**`.")
        expect(
            served == pour(**order),
            f"For {shown(text)}, `serve` should return {shown(pour(**order))}, "
            f"but it returned {shown(served)}.",
        )
    return "JSON text in, a function call out."
