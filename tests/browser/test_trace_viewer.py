"""`<looplab-trace>` on a plain page, drawing traces that the real recorder made."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import axe
from tests.looplab.tracing.recorded import Recorded

LOOP = 'trace("answer", await agent("Use stock for tea"))'
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
EVERYTHING = """
from looplab.tracing import record_files
db = open_db("memory")
db.execute("CREATE TABLE facts (text)")
db.execute("INSERT INTO facts VALUES (?)", [words])
db.commit()
record_files("shop", {words: "price = 1\\ntax = 2"})
record_files("shop", {words: words + "\\ntax = 2"})
trace(words, words, [{words: words}])
with span(words):
    await agent(f"Use helper for {words}")
with faults("rate_limit"):
    await agent(words)
"""
TABS = ["This step", "Request", "Tokens", "All steps", "Compare"]


class Viewer:
    def __init__(self, page, trace, *attributes):
        self.page = page
        page.evaluate(
            """([json, attributes]) => {
              const viewer = document.createElement('looplab-trace');
              const script = document.createElement('script');
              viewer.append(Object.assign(script, {type: 'application/json', textContent: json}));
              for (const name of attributes) viewer.toggleAttribute(name);
              document.querySelector('main').replaceChildren(viewer);
            }""",
            [json.dumps(trace), attributes],
        )
        self.element = page.locator("looplab-trace")
        self.find = self.element.locator

    def press(self, name, role="button"):
        self.element.get_by_role(role, name=name, exact=True).click()

    def go(self, step):
        self.find("input[type=range]").fill(str(step))

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.find(selector).all_inner_texts()]

    @property
    def lit(self):
        return set(self.find(".lit").evaluate_all("all => all.map(part => part.dataset.part)"))


@pytest.fixture(scope="module")
def plain_page(shared_visitor, site):
    page = shared_visitor.new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(site.url())
    page.locator(".saved-run").first.scroll_into_view_if_needed()
    page.wait_for_function("() => !!customElements.get('looplab-trace')")
    return page


@pytest.fixture
def show(plain_page):
    plain_page.set_viewport_size({"width": 1280, "height": 900})
    plain_page.emulate_media(color_scheme="light", reduced_motion="reduce")
    return lambda trace, *attributes: Viewer(plain_page, trace, *attributes)


def test_the_diagram_and_sentence_follow_the_steps(show):
    viewer = show(Recorded(LOOP).trace)
    expect(viewer.find(".details")).to_be_hidden()
    viewer.go(1)
    for lit, words in [
        ({"user", "say"}, "Use stock for tea"),
        ({"program", "call"}, "sends the model 2 messages and describes 1 tool"),
        ({"model", "read"}, 'run a tool: stock(about="tea")'),
        ({"tool", "execute"}, "inferred from the next request"),
        ({"program", "observe"}, "adds 1 tool result"),
        ({"program", "call"}, "4 messages"),
        ({"model", "read"}, "answers in words"),
        ({"program", "answer"}, "hands the answer to the user"),
    ]:
        assert viewer.lit == lit
        assert words in viewer.texts(".caption")[0]
        viewer.find(".forward").press("Enter")


def test_messages_code_and_state_keep_in_step(show):
    viewer = show(Recorded(LOOP).trace)
    viewer.press("Details")
    viewer.go(3)
    assert viewer.texts(".note") == ["Why the practice model did this: It was told to."]
    assert viewer.texts(".reply .from") == ["assistant written by the model the reply"]
    assert viewer.texts(".state") == []
    viewer.go(5)
    assert viewer.texts(".messages .head span") == ["4 messages, 40 tokens"]
    assert viewer.texts(".new .from b") == ["assistant", "tool"]
    assert viewer.texts(".state tr") == ["tea tins", "sencha 12", "assam 0"]
    viewer.go(4)
    assert viewer.texts(".line[aria-current] span") == ["async def stock(about):"]


def test_it_is_played_by_keyboard_and_mouse(show):
    viewer = show(Recorded(LOOP).trace)
    slider = viewer.element.get_by_role("slider")
    for key, step in [("Home", 1), ("ArrowRight", 2), ("End", 8), ("ArrowLeft", 7)]:
        slider.press(key)
        expect(slider).to_have_attribute("aria-valuetext", re.compile(f"^Step {step} of 8. "))
    mark = viewer.find(".marks span").nth(4).bounding_box()
    viewer.page.mouse.click(mark["x"] + 4, mark["y"] + 4)
    assert viewer.texts(".position") == ["5 / 8"]
    viewer.press("Play")
    viewer.press("Pause")
    viewer.press("Speed: 1×")
    viewer.press("Speed: 2×")
    slider.press("Space")
    expect(viewer.find(".position")).to_have_text("8 / 8")
    expect(viewer.find(".play")).to_have_attribute("aria-label", "Play")


def test_autoplay_plays_unless_motion_is_reduced(show, plain_page):
    trace = Recorded(LOOP).trace
    assert show(trace, "autoplay").texts(".position") == ["8 / 8"]
    plain_page.emulate_media(reduced_motion="no-preference")
    expect(show(trace, "autoplay").find(".play")).to_have_attribute("aria-label", "Pause")


def test_the_request_is_exact_and_its_curl_command_survives_a_shell(show, plain_page):
    question = 'It\'s "$HOME" `id` $(id) \\ \n ☕ $LLM_API_KEY'
    run = Recorded('await agent("Use stock for " + question)', question=question)
    viewer = show(run.trace, "expanded")
    viewer.press("Request", "tab")
    sent = run.requests[1].json()
    assert json.loads(viewer.find(".request .body").text_content()) == sent
    assert viewer.find(".response .headers").text_content().startswith("HTTP 200")
    viewer.press("Copy as curl")
    expect(viewer.find(".copied")).to_contain_text("Copied.")
    command = plain_page.evaluate("navigator.clipboard.readText()")
    printing = "LLM_API_KEY=mine; curl() { printf '%s\\0' \"$@\"; }; "
    shell = subprocess.run(["sh", "-c", printing + command], capture_output=True, check=True)
    url, *options, body, _ = shell.stdout.decode().split("\0")
    assert url == "http://127.0.0.1:8001/v1/chat/completions"
    assert "authorization: Bearer mine" in options
    assert json.loads(body) == sent


def test_concurrent_sub_agents_nest_with_their_own_lists(show):
    run = Recorded("""
async def run_all(calls):
    return await asyncio.gather(*map(run, calls))
await agent("Use helper helper for tea")""")
    viewer = show(run.trace, "expanded")
    second = viewer.find(".sub-agent").nth(1)
    second.locator("summary").click()
    expect(second.locator(".message")).to_have_count(5)
    assert "Use stock for tea1" in second.inner_text()
    viewer.press("All steps", "tab")
    assert viewer.texts(".outline summary") == [
        "Sub-agent 1 · 7 steps · Use stock for tea",
        "Sub-agent 2 · 7 steps · Use stock for tea1",
    ]


def test_a_trimmed_list_shows_what_was_dropped_and_saved(show):
    run = Recorded("""
messages = [user("Hello")]
await agent("One", messages)
await agent("Two", messages[2:])""")
    viewer = show(run.trace, "expanded")
    assert viewer.texts(".dropped p") == ["Hello", "One"]
    viewer.press("Tokens", "tab")
    assert viewer.texts(".bars .spoken") == [f"Call {n}: 20 sent, 7 written" for n in (1, 2)]
    viewer.find(".bars li").first.click()
    assert viewer.texts(".position") == ["3 / 6"]


def test_a_hundred_conversations_are_a_hundred_rows_or_folded_lines(show):
    viewer = show(Recorded('for n in range(100):\n    await agent(f"{n}?")').trace, "expanded")
    assert len(viewer.texts(".case")) == 100
    viewer.press("Show the whole cell")
    assert len(viewer.texts(".message")) == 3
    viewer.press("All steps", "tab")
    assert (len(viewer.texts(".outline summary")), len(viewer.texts(".step"))) == (100, 3)
    viewer.go(4)
    assert viewer.texts(".step[aria-current]") == ["4 A user message goes into the list: 1?"]


def test_files_and_rows_show_what_changed(show):
    run = Recorded(EVERYTHING, words="tea")
    viewer = show(run.trace, "expanded")
    viewer.go(run.types.index("note"))
    assert (viewer.texts("del"), viewer.texts("ins")) == (["price = 1"], ["tea"])
    viewer.go(run.types.index("note") - 2)
    assert viewer.texts(".state tr") == ["text", "tea"]


def test_markup_stays_text_in_every_step_and_tab(show):
    viewer = show(Recorded(EVERYTHING, words=MARKUP).trace, "expanded")
    seen = viewer.element.evaluate(
        """({shadowRoot: root}) => [...root.querySelectorAll('[role=tab]')].flatMap(tab => {
          const slider = root.querySelector('input');
          tab.click();
          return Array.from({length: slider.max}, (_, step) => {
            slider.value = step + 1;
            slider.dispatchEvent(new Event('input'));
            return [root.querySelectorAll('img').length, root.textContent.includes('<img src=x')];
          });
        })"""
    )
    assert not any(images for images, _ in seen)
    assert sum(as_text for _, as_text in seen) > len(seen) / 2
    expect(viewer.find(".problem")).to_be_hidden()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_it_fits_and_is_accessible(show, plain_page, scheme, width):
    plain_page.set_viewport_size({"width": width, "height": 900})
    plain_page.emulate_media(color_scheme=scheme)
    run = Recorded(EVERYTHING, words="tea" * 40)
    viewer = show(run.trace, "expanded")
    viewer.go(run.types.index("observe") + 1)
    for tab in TABS:
        viewer.press(tab, "tab")
        assert axe(plain_page, "looplab-trace") == []
        assert viewer.find(".viewer").evaluate("box => box.scrollWidth <= box.clientWidth")
        assert plain_page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_trace_that_cannot_be_drawn_says_why(show):
    trace = Recorded(LOOP).trace
    expect(show({**trace, "texts": []}).find(".problem")).to_contain_text("damaged")
    expect(show({**trace, "version": 2}).find(".problem")).to_contain_text("newer version")


EVAL = """
QUESTIONS = ["Use helper for tea", "Hello"]

async def one(question, repeat):
    answer = await agent(question)
    trace("grade", question, repeat != 1)

"""
GRADED = ["2 cases 6 runs 4 of 6 15", "Use helper for tea ✓ ✗ ✓ 2 of 3 12", "Hello ✓ ✗ ✓ 2 of 3 3"]


def table_of(viewer):
    """Each row without its last column, the tokens."""
    return [row.rpartition(" ")[0] for row in viewer.texts(".cases tbody tr")]


@pytest.mark.parametrize(
    "loop",
    [
        "for q in QUESTIONS:\n    for n in range(3):\n        await one(q, n)",
        "for n in range(3):\n    for q in QUESTIONS:\n        await one(q, n)",
        "await asyncio.gather(*(one(q, n) for q in QUESTIONS for n in range(3)))",
        "runs = [(q, n) for q in QUESTIONS for n in range(3)]\n"
        "await asyncio.gather(*(agent(q) for q, n in runs))\n"
        "for q, n in runs:\n    trace('grade', q, n != 1)",
    ],
)
def test_any_eval_loop_gives_the_same_table(show, loop):
    trace = Recorded(EVAL + loop).trace
    viewer = show(trace)
    assert table_of(viewer) == GRADED
    tokens = sum(sum(call["tokens"]) for call in trace["calls"])
    assert viewer.texts(".total td")[-1] == f"{tokens:,}"
    assert viewer.texts(".below span") == ["Below: Use helper for tea · run 2, failed"]
    viewer.find(".case th").last.click()
    assert viewer.texts(".position") == ["3 / 4"]


def test_a_workflow_is_one_run_and_a_crash_is_its_own(show):
    run = Recorded(
        """
for question in ["One", "One", "Two"]:
    try:
        trace("user", question)
        with faults(*crashes.pop()):
            await chat([user(f"Sort this: {question}")])
            await agent(question)
        trace("grade", question, True)
    except KeyError:
        pass""",
        crashes=[[], [], ["server_error"]],
    )
    rows = ["One – ✓ 1 of 2 3", "Two ✓ 1 of 1 2"]
    assert table_of(show(run.trace))[1:] == rows


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_two_runs_side_by_side(show, plain_page, scheme, width):
    plain_page.set_viewport_size({"width": width, "height": 900})
    plain_page.emulate_media(color_scheme=scheme)
    run = Recorded(EVAL + 'await one("Use stock for tea", 1)\nawait one(words, 0)', words=MARKUP)
    viewer = show(run.trace, "expanded")
    viewer.press("Compare", "tab")
    viewer.find("select").select_option(index=2)
    assert viewer.texts(".compare tbody tr")[1:] == [
        "Model calls 2 1 −1",
        "Tool calls 1 0 −1",
        "Tokens sent 60 20 −40",
        "Tokens written 14 7 −7",
    ]
    assert viewer.texts(".pair:has(.new) p")[:2] == ["Use stock for tea", MARKUP]
    assert viewer.texts(".pair .message:not(.new) p").count("Be brief.") == 2
    assert axe(plain_page, "looplab-trace") == []
    assert plain_page.evaluate("document.documentElement.scrollWidth") <= width


def save(viewer, path):
    with viewer.page.expect_download() as started:
        viewer.press("Save as an HTML file")
    started.value.save_as(path)
    return path


def test_a_saved_run_plays_alone_and_holds_no_key(show, browser, tmp_path):
    key = "gsk_Zq7Lm2Xv9Rt4Kd8Wn3Hs6Bc1Fy5Jp0Ga"
    words = f"</script><!--<script>{MARKUP}"
    run = Recorded("await agent(words)", words=f"{words}\n{key}")
    assert key in json.dumps(run.trace)
    mine = save(show(run.trace), tmp_path / "mine.html")
    assert key[4:] not in mine.read_text()
    released = json.loads((Path(__file__).parents[1] / "fixtures/v1/trace.json").read_text())
    old = save(show(released), tmp_path / "old.html")

    with browser.new_context(offline=True) as context:
        page, seen = context.new_page(), []
        page.on("request", lambda request: seen.append(request.url))
        page.on("pageerror", seen.append)
        page.goto(old.as_uri())
        expect(page.locator(".position")).to_contain_text(f"/ {len(released['steps'])}")
        page.goto(mine.as_uri())
        expect(page.get_by_role("button", name="Save as an HTML file")).to_be_hidden()
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".position")).to_have_text("3 / 3")
        expect(page.locator(".caption")).to_contain_text("</script><!--<script>")
        page.get_by_role("tab", name="Compare").click()
        picker = page.locator("input[type=file]")
        picker.set_input_files(
            {"name": "a.html", "mimeType": "text/html", "buffer": MARKUP.encode()}
        )
        expect(page.locator(".compare")).to_contain_text("a.html is not a saved run")
        picker.set_input_files(old)
        expect(page.locator(".side-by-side")).to_contain_text("Differences")
        assert seen == [old.as_uri(), mine.as_uri()]
