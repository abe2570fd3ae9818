"""The simulator's reply to each request that the lessons send, suggested prompts included.

To rewrite transcript.txt: PYTHONPATH=lib python -m tests.practice_model.reasoning.transcript
"""

import json
import random
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from unittest.mock import patch

from looplab_site.authoring import run_lesson
from looplab_site.course import bundled_lessons_folder, load_course
from practice_model.reasoning import decide

FILE = Path(__file__).with_suffix(".txt")


class Repeatable(random.Random):
    """Gives a check the same "fresh" numbers on every run."""

    def seed(self, seed=None):
        super().seed(seed or 0)


def key_of(prompt):
    """Names a request. Earlier replies are left out, so that one new wording is one new line."""
    heard = [(m.role, m.text) for m in prompt.messages if m.role != "assistant"]
    return blake2b(ascii((heard, replace(prompt, messages=()))).encode(), digest_size=4).hexdigest()


def entry_of(prompt, decision):
    last = prompt.messages[-1]
    lines = [f"{key_of(prompt)} {last.role}: {last.text[:100]}"]
    lines += [f"  says {decision.text}"] if decision.text else []
    lines += [f"  calls {call.name} {json.dumps(call.arguments)}" for call in decision.calls]
    lines += [f"  declined: {decision.declined}"] if decision.declined else []
    lines += [f"  unfollowed: {sentence}" for sentence in decision.unfollowed]
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def play(course, lesson):
    random.seed(0)
    with run_lesson(course, lesson.id) as run:
        for cell in lesson.cells:
            if "interactive" in cell.tags:
                offered = [one for one in run.suggestions(cell.source) if isinstance(one, str)]
                for suggestion in offered:
                    run.interact(cell.source, [suggestion])


def record():
    """Entries by key, in the course's order."""
    entries = {}

    def recording(prompt):
        decision = decide(prompt)
        entries.setdefault(key_of(prompt), entry_of(prompt, decision))
        return decision

    course = load_course(bundled_lessons_folder())
    with (
        patch("practice_model.api.generation.decide", recording),
        patch("random.Random", Repeatable),
        patch("os.urandom", bytes),  # What stands in for a missing seed.
    ):
        for lesson in course.lessons:
            play(course, lesson)
    return entries


def load():
    return {entry[:8]: entry for entry in FILE.read_text("utf-8").strip("\n").split("\n\n")}


if __name__ == "__main__":
    FILE.write_text("\n\n".join(record().values()) + "\n", "utf-8")
