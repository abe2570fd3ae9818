"""Exercises, judged by what the learner's code does. See docs/instructors/authoring.md."""

from looplab.exercises.attempt import Attempt, Run
from looplab.exercises.checking import MIME_TYPE, check, needs, use_checks
from looplab.exercises.registry import exercise
from looplab.exercises.scripted import calling, saying, tool_call
from looplab.exercises.verdicts import Mistake, expect, expect_started, shown

__all__ = [
    "MIME_TYPE",
    "Attempt",
    "Mistake",
    "Run",
    "calling",
    "check",
    "exercise",
    "expect",
    "expect_started",
    "needs",
    "saying",
    "shown",
    "tool_call",
    "use_checks",
]
