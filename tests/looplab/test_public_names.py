"""Released notebooks, lessons and scripts import these names, from these modules."""

from importlib import import_module

import pytest

RELEASED = {
    "looplab": "LLM_API_KEY LLM_BASE_URL LLM_MODEL approve ask be_the_model check connect faults "
    "limit_calls needs open_db pyfetch span trace",
    "looplab.exercises": "Attempt MIME_TYPE Mistake Run calling check exercise expect "
    "expect_started needs saying shown tool_call use_checks",
    "looplab.exercises.loop_judge": "judge_loop",
    "looplab.http": "Response",
    "looplab.scratch": "Scratch",
    "looplab.take_home": "download_agent",
    "looplab.tracing": "capture cell_trace hiding record_database record_files span start_call "
    "trace",
    "practice_model": "handle refusal",
    "looplab_site.authoring": "run_lesson",
    "looplab_site.course": "load_course",
}


@pytest.mark.parametrize("path", RELEASED)
def test_released_names_still_import(path):
    module = import_module(path)
    assert [name for name in RELEASED[path].split() if not hasattr(module, name)] == []


def test_star_import_gives_the_released_names():
    namespace = {}
    exec("from looplab import *", namespace)
    assert set(RELEASED["looplab"].split()) <= set(namespace)
