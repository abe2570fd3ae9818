"""However badly a real model answers, no cell ends in a traceback.

A cell may still fail, but then with one line, under a note that says what the model did.
"""

import asyncio
import json
import subprocess
from dataclasses import replace

import pytest

from looplab.client import weak_replies
from looplab.client.tab_model import jobs
from looplab.errors import Stopped, TooManyCalls
from looplab.providers.endpoint import Endpoint
from looplab_site.authoring import LessonRun
from tests.lessons.reading import course

SAMPLES = {"string": "x", "integer": 7, "number": 7, "boolean": False, "array": [], "object": {}}


def sample(schema):
    """A value that fits the schema, and is of no use."""
    if "properties" in schema:
        return {name: sample(inner) for name, inner in schema["properties"].items()}
    kind = schema.get("type", "string")
    return schema.get("enum", [SAMPLES[kind if isinstance(kind, str) else kind[0]]])[0]


def words(text):
    return [{"type": "text", "text": text}]


def call(job, name=None, arguments=None):
    """A call of the last tool on offer. With none on offer, a reply of the shape asked for."""
    if not job["tools"] or job["tool_choice"] == "none":
        return words(json.dumps(sample(job["schema"])) if job["schema"] else "Tea is nice.")
    tool = job["tools"][-1]["function"]
    text = arguments or json.dumps(sample(tool["parameters"]))
    return [{"type": "call", "name": name or tool["name"]}, {"type": "arguments", "text": text}]


def once(job, **mistake):
    answered = job["messages"][-1]["role"] == "tool"
    return words("Tea is nice.") if answered else call(job, **mistake)


def unless_required(events):
    return lambda job: call(job) if job["tool_choice"] == "required" else events


WEAK_MODELS = {
    "only talks": unless_required(words("Tea is nice.")),
    "invents a tool": lambda job: once(job, name="make_tea"),
    "invents an argument": lambda job: once(job, arguments='{"colour": "red"}'),
    "breaks its JSON": lambda job: once(job, arguments='{"tea": '),
    "is cut off": lambda job: once(job, arguments='{"tea": '),
    "says nothing": unless_required([]),
    "never stops": call,
}


def in_the_tab(model, cut_off=False):
    """Stands in for the page's engine, so that every wire format and stream is the real one."""

    async def run(request, job, field="input"):
        result = {"tokens": 9, "cut_off": cut_off, "runtime_ms": 1}
        if job["kind"] == "chat":
            yield {"type": "prompt", "text": "", "tokens": 99, "cached": 0}
            for event in model(job):
                yield event
        elif job["kind"] == "tokenize":
            result["tokens"] = [{"id": 1, "bytes": [120]}]
        elif job["kind"] == "template":
            result["prompt"] = "x"
        else:
            result["vectors"] = [[0.6, 0.8] for _ in job["texts"]]
        yield {"type": "done", "result": result}

    return run


@pytest.fixture(autouse=True)
def no_waits_or_programs(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("As in a browser, no program can start.")

    sleep = asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleep(0))
    monkeypatch.setattr(subprocess, "run", refuse)


def quick(cell):
    """Without the check, which calls no real model, and with an eval's cases run once each."""
    source = cell.source.replace(cell.exercise.check_line, "") if cell.exercise else cell.source
    return replace(cell, source=source.replace("repeats=8", "repeats=1"))


def ends_in_a_traceback(result):
    explained = weak_replies.TITLE in [note["title"] for note in result.notes]
    return result.error and not (explained or isinstance(result.error, Stopped | TooManyCalls))


def tracebacks(lesson, weaknesses, monkeypatch):
    with LessonRun(lesson, Endpoint("https://tab.invalid/v1", "weak", "tab")) as run:
        monkeypatch.setattr(jobs, "run", in_the_tab(once))
        # First a model that picks any tool. This run passes the exercises, for the later ones.
        cells = [run.solved(cell) for cell in lesson.cells if cell.kind == "code"]
        for cell in cells:
            run.run(cell if cell.exercise else quick(cell))
        assert all(check["status"] == "passed" for each in run.cells for check in each.checks)
        for weakness in weaknesses:
            monkeypatch.setattr(
                jobs, "run", in_the_tab(WEAK_MODELS[weakness], weakness == "is cut off")
            )
            for cell in cells:
                run.run(quick(cell))
        return [
            f"{result.place_in_cell}: {result.error_text[:200]}"
            for result in run.cells
            if ends_in_a_traceback(result)
        ]


BAD_ARGUMENTS = ["invents an argument", "breaks its JSON", "is cut off"]


@pytest.mark.parametrize("lesson", course().lessons, ids=lambda lesson: lesson.id)
def test_no_weak_reply_ends_in_a_traceback(lesson, monkeypatch):
    tested_below = BAD_ARGUMENTS if lesson.id == "04-tools" else []
    weaknesses = [name for name in WEAK_MODELS if name not in tested_below]
    assert tracebacks(lesson, weaknesses, monkeypatch) == []


@pytest.mark.xfail(strict=True, reason="One cell runs, by hand, a call that an earlier cell got.")
@pytest.mark.parametrize("weakness", BAD_ARGUMENTS)
def test_bad_arguments_in_the_first_tool_call(weakness, monkeypatch):
    assert tracebacks(course().lesson("04-tools"), [weakness], monkeypatch) == []
