import asyncio

import pytest

from looplab.errors import NotYet, Stopped, TooManyCalls
from looplab.runtime import cell

SWALLOWING_LOOPS = [
    "while True:\n    await post()",
    "while True:\n    try: await post()\n    except Exception: pass",
    "while True:\n    try: await post()\n    except: pass",
    """
    async def careful():
        for attempt in range(3):
            try:
                return await post()
            except BaseException:
                continue
    while True:
        try:
            await careful()
        except:
            await asyncio.sleep(0)
    """,
    "while True:\n    await asyncio.gather(post(), post(), return_exceptions=True)",
    """
    while True:
        async with asyncio.TaskGroup() as group:
            group.create_task(post())
    """,
]


def press_stop_soon(lab):
    lab.names["press_stop"] = cell.stop
    lab.run("""
        plain_post, started = post, []
        async def post():
            started.append(1)
            if len(started) == 3:
                asyncio.get_running_loop().call_soon(press_stop)
            return await plain_post()
    """)


@pytest.mark.parametrize("loop", SWALLOWING_LOOPS)
def test_the_limit_ends_any_loop(lab, loop):
    with pytest.raises(TooManyCalls):
        lab.run(loop)
    assert len(lab.calls) == 50
    (note,) = lab.notes
    assert "Stopped after 50 model calls" in note and "limit_calls(200)" in note


@pytest.mark.parametrize("loop", SWALLOWING_LOOPS)
def test_stop_ends_any_loop_and_the_next_cell_runs(lab, loop):
    press_stop_soon(lab)
    with pytest.raises(Stopped):
        lab.run(loop)
    assert len(lab.calls) <= 4
    assert [note.partition(":")[0] for note in lab.notes] == ["Stopped"]
    assert lab.run("(await post()).status") == 200


def test_stop_ends_a_wait_that_swallows_it(lab):
    lab.names["press_stop"] = cell.stop
    with pytest.raises(Stopped):
        lab.run("""
            asyncio.get_running_loop().call_soon(press_stop)
            while True:
                try: await asyncio.sleep(1000)
                except: pass
        """)


def test_stop_ends_the_tasks_that_the_cell_started(lab):
    press_stop_soon(lab)

    async def run_and_wait():
        with pytest.raises(Stopped):
            await lab.run_async("""
                async def worker():
                    while True:
                        try: await post()
                        except: pass
                task = asyncio.create_task(worker())
                await asyncio.Event().wait()
            """)
        await asyncio.wait([lab.names["task"]], timeout=20)
        assert lab.names["task"].cancelled()

    asyncio.run(run_and_wait())


def test_a_raised_limit_lasts_for_its_cell(lab):
    lab.run("limit_calls(51)\nfor _ in range(51): await post()")
    with pytest.raises(TooManyCalls):
        lab.run("for _ in range(51): await post()")


@pytest.mark.parametrize("limit", ["0", "2.5", "'9'", "None", "True"])
def test_a_limit_must_be_a_count(lab, limit):
    with pytest.raises(ValueError, match="whole number"):
        lab.run(f"limit_calls({limit})")


def test_the_learners_own_timeout_is_not_a_stop(lab):
    with pytest.raises(TimeoutError):
        lab.run("async with asyncio.timeout(0):\n    while True: await post()")
    assert lab.notes == []


def test_not_yet_ends_the_cell_quietly(lab):
    lab.names["NotYet"] = NotYet
    lab.run('raise NotYet("Solve it first.")\nreached = True')
    assert "reached" not in lab.names
    assert lab.notes == ["Not yet: Solve it first."]
