"""What lessons 13 to 15 say will happen, happens."""

from looplab.tracing import MIME_TYPE
from tests.lessons.reading import assert_suggestions, numbers, solved, tools_used


def rows(cell):
    return [numbers(line) for line in cell.text.splitlines()]


def test_evals():
    run = solved("13-evals")
    assert {found[-1] for found in rows(run.cell("for seed in range(6)"))} == {14, 500}
    first = run.cell("report(shop_agent, CASES)")
    assert len(first.calls) == 48
    (vague, _), (careful, _), (clear, _) = rows(first) + rows(run.cell("report(careful_agent"))
    assert 25 <= vague <= 75 and abs(careful - vague) < 10 and clear >= 90
    [trace] = [output[MIME_TYPE] for output in first.outputs if MIME_TYPE in output]
    verdicts = [step["verdict"] for step in trace["steps"] if "verdict" in step]
    assert (len(verdicts), round(100 * verdicts.count("pass") / 24)) == (24, vague)
    assert run.execute('grade("We have 140 packs", {"expect": "14"})').value is True

    own = run.interact()
    assert own.suggestions == ["How many packs of rooibos have we sold?", "500"]
    (vague, _), (clear, _) = rows(own)
    assert vague < clear


def test_workflow_or_agent():
    run = solved("14-workflow-or-agent")
    assert tools_used(run.cell("async def with_agent")) == [["get_order"], []] * 3
    assert run.cell("async def find_order_id").value == 1043
    agent, workflow = rows(run.cell("measure(workflow, ROUTINE)"))
    assert (agent[:3], workflow[:3]) == ([3, 3, 6], [3, 3, 3])
    assert workflow[3] < agent[3] / 2

    unusual = run.cell("measure(workflow, UNUSUAL)")
    assert unusual.text.startswith("Order 1041: delivered.\n")
    assert [row[:2] for row in rows(unusual)[1:]] == [[2, 2], [0, 2]]

    queue = run.cell("def add_task").text
    assert "delivered" in queue and "shipped" in queue
    assert len(run.namespace["queue"]) == 1 and "assam" in run.namespace["queue"][0]
    assert_suggestions(
        run,
        {
            "Where is my order?": r"Workflow: .*order number.*\nAgent: .*order (number|id)",
            "Where are orders 1041 and 1043?": r"(?s)Agent: .*delivered.*being packed",
        },
    )


def test_sub_agents():
    run = solved("15-sub-agents")
    alone, parent = run.cell("[get_order, read_handbook]"), run.cell("text, [get_order, ask_lib")
    (before, *_), _, (after, *_) = rows(alone)
    assert after > 5 * before and "2 euros" in alone.text
    assert rows(parent)[2][0] < after / 3 and "2 euros" in parent.text
    assert "dusted" not in str(parent.requests[-1])
    assert len(parent.trace["lists"]) == 2

    single, nested = rows(run.cell("one_question = "))
    assert (single[0], nested[0]) == (2, 4) and single[1] < nested[1]
    single, nested = rows(run.cell("long_chat = "))
    assert single[0] < nested[0] and single[1] > nested[1]

    assert run.cell('{"days"').value == {"days": 30}
    wrapping, returns = run.cell("await ask_all([").value
    assert "2 euros" in wrapping and "30 days" in returns
    assert_suggestions(
        run,
        {
            "What are the rules on returns?": "30 days",
            "Where is order 1042, and what does gift wrapping cost?": "(?s)shipped.*2 euros",
        },
    )
