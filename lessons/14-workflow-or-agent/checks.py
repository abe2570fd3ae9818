import json
import re

from looplab.exercises import exercise, expect, expect_started, saying, shown


@exercise("workflow")
async def workflow(attempt):
    orders = {attempt.number(): {"tea": "assam", "status": attempt.word()} for _ in range(2)}

    async def answer_when_model_finds(order_id, situation):
        email, found = f"Hello from {attempt.word()}", saying(json.dumps({"order_id": order_id}))
        with attempt.replacing(ORDERS=orders):
            run = await attempt.run("workflow", email, model=[found], tolerant=True)
        expect_started(
            run.sent or run.error,
            "`workflow` does not ask the model yet. Start with `await find_order_id(email)`.",
        )
        expect(
            not any("tools" in request for request in run.requests),
            "You offered the model tools, so it is choosing the steps. Call `get_order` yourself.",
        )
        expect(not run.crash, f"{situation} {run.crash}")
        run.expect_clean()
        expect(email in json.dumps(run.requests[0]), "The email was not in your request.")
        expect(
            isinstance(run.value, str),
            f"{situation} You returned {shown(run.value)}, not a sentence.",
        )
        return run.value

    for order_id, order in orders.items():
        answer = await answer_when_model_finds(order_id, "The email named a real order.")
        expect(
            order["status"] in answer,
            f"The order is {shown(order['status'])}, and your answer should give its status, "
            f"but it was {shown(answer)}.",
        )
    for order_id, situation in [
        (None, "The email had no order number."),
        (attempt.number(), "The email named an order that does not exist."),
    ]:
        answer = await answer_when_model_finds(order_id, situation)
        expect(
            re.search(r"number|\bid\b|\?", answer.lower()),
            f"{situation} You said {shown(answer)}. Ask the customer for the order number.",
        )
    return "One call, and your code chose every step."


@exercise("work_through")
async def work_through(attempt):
    first, second = attempt.word(), attempt.word()
    queue, done = [first, second], []

    async def endless(task):
        expect(isinstance(task, str), f"`do` takes one task, but it got {shown(task)}.")
        expect(len(done) < 50, "With a budget of 4, you did 50 tasks and were still going.")
        done.append(task)
        queue.append(f"{task}+")
        return task.upper()

    run = await attempt.run("work_through", queue, endless, 4)
    expect_started(done, "`work_through` did neither of the two tasks in the queue.")
    expect(len(done) == 4, f"With a budget of 4, you did {len(done)} tasks.")
    expect(
        done == [first, second, f"{first}+", f"{second}+"],
        f"The queue began as {shown([first, second])}, and you did {shown(done)}. "
        "Do each task once, new ones too, in the order that they were added.",
    )
    expect(
        queue == [f"{first}++", f"{second}++"],
        f"You left {shown(queue)} in `queue`. "
        "It should hold just the two tasks that were not done.",
    )
    expect(
        run.value == [task.upper() for task in done],
        f"You returned {shown(run.value)}. Return the list of what `do` returned.",
    )

    async def simple(task):
        return task

    run = await attempt.run("work_through", [first], simple, 5)
    expect(
        run.value == [first],
        f"With one task and a budget of 5, you returned {shown(run.value)}, not {shown([first])}.",
    )
