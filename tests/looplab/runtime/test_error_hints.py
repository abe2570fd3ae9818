from contextlib import suppress

import pytest

pytestmark = pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")


def notes_after(lab, source):
    with suppress(Exception):
        lab.run(source)
    return lab.notes


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("post()", "Write `await post(...)`"),
        ("response = post()", "Write `await post(...)`"),
        ("print(post())", "Write `await post(...)`"),
        ("data = (await post()).json()", "Write `await response.json(...)`"),
        ("post().status", "An await is missing"),
        ("reply()['message']", "An await is missing"),
        ("'Answer: ' + reply()", "An await is missing"),
        ("json.dumps([reply()])", "An await is missing"),
        ("json.loads((await post()).string())", "An await is missing"),
        ("def f():\n    await post()", "Add `async`"),
        ("await len('a')", "nothing to wait for"),
        ("asyncio.run(post())", "instead of `asyncio.run"),
        ("span('a')", "from looplab import span"),
    ],
)
def test_a_known_mistake_gets_one_note(lab, source, advice):
    (note,) = notes_after(lab, source)
    assert advice in note


@pytest.mark.parametrize(
    "source",
    ["job = post()\nawait job", "await asyncio.gather(post(), post())", "1 / 0", "pritn('a')"],
)
def test_other_cells_get_none(lab, source):
    assert notes_after(lab, source) == []


def test_an_old_coroutine_is_not_mentioned_again(lab):
    lab.run("job = post()")
    assert notes_after(lab, "1") == []


def test_adding_the_await_leaves_no_warning(lab, recwarn):
    lab.run("response = post()")
    assert notes_after(lab, "response = await post()") == []
    assert not [each for each in recwarn if "never awaited" in str(each.message)]


@pytest.mark.parametrize(
    "holder", ["[post(), post()]", "{'a': [post()]}", "[{'reply': post()} for _ in range(50)]"]
)
def test_the_corrected_run_is_not_blamed_for_the_one_before(lab, holder):
    lab.run(f"replies = {holder}")
    assert notes_after(lab, "replies = [await post()]") == []


def test_a_coroutine_dropped_between_cells_does_not_warn(lab, recwarn):
    lab.run("jobs = [post()]")
    lab.names["jobs"].clear()
    assert not [each for each in recwarn if "never awaited" in str(each.message)]


def test_an_earlier_cells_garbage_is_not_blamed_on_this_one(lab):
    lab.run("import gc\ncycle = [post()]\ncycle.append(cycle)")
    assert notes_after(lab, "del cycle\ngc.collect()") == []


@pytest.mark.parametrize(
    "above",
    [
        "async def agent(): ...",
        "agent = 1",
        "other, agent = 1, 2",
        "agent: int = 1",
        "from x import (\n    one,\n    agent,\n)",
        "import x as agent",
        "with x() as agent: ...",
    ],
)
def test_a_name_lost_in_a_reload_points_to_the_cells_above(lab, above):
    lab.host.notebook_cells = lambda: [above, "agent()"]
    (note,) = notes_after(lab, "agent()")
    assert "After a reload" in note


def test_a_name_from_further_down_or_from_nowhere(lab):
    lab.host.notebook_cells = lambda: ["agents = agent == 1", "agent()", "def agent(): ..."]
    assert "further down" in notes_after(lab, "agent()")[0]
    assert notes_after(lab, "agnet()") == []
