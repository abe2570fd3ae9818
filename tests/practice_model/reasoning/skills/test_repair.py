import json
import sys
import types
from unittest import mock

import pytest

from practice_model.reasoning import decide
from practice_model.reasoning.skills.repair.dry_run import predict
from practice_model.reasoning.skills.repair.progress import count_failures
from practice_model.reasoning.skills.repair.source import parse
from practice_model.reasoning.types import Call, Message, Prompt, Tool
from tests.practice_model.reasoning.skills.projects import PROJECTS


def tool(name, description, *parameters):
    properties = dict.fromkeys(parameters, {"type": "string"})
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return Tool(name, description, schema)


EDITING = {
    "list": tool("list_files", "List the files."),
    "read": tool("read_file", "Read a file.", "path"),
    "edit": tool("edit_file", "Replace text in a file.", "path", "old", "new"),
    "test": tool("run_tests", "Run the tests."),
}
RENAMED = {
    "list": tool("alpha", "Show the names of the files in the project."),
    "read": tool("beta", "Return the contents of a file.", "a"),
    "write": tool("gamma", "Overwrite a file.", "a", "b"),
    "test": tool("delta", "Run the test suite."),
}


class Project:
    def __init__(self, name, *bugs):
        source, claims, _ = PROJECTS[name]
        for right, wrong in bugs:
            assert right in source
            source = source.replace(right, wrong, 1)
        tests = "".join(f"\ndef test_{i}():\n    assert {it}\n" for i, it in enumerate(claims))
        self.name = name
        self.files = {f"{name}.py": source, f"test_{name}.py": f"from {name} import *\n{tests}"}
        self.start = dict(self.files)

    def list(self):
        return list(self.files)

    def read(self, path):
        return self.files[path]

    def edit(self, path, old, new):
        assert self.files[path].count(old) == 1
        return self.write(path, self.files[path].replace(old, new))

    def write(self, path, text):
        self.files[path] = text
        return "Done."

    def test(self):
        module, names, lines = types.ModuleType(self.name), {}, []
        try:
            with mock.patch.dict(sys.modules, {self.name: module}):
                exec(self.files[f"{self.name}.py"], vars(module))
                exec(self.files[f"test_{self.name}.py"], names)
        except SyntaxError as error:
            return f"SyntaxError: {error}"
        tests = [name for name in names if name.startswith("test_")]
        for name in tests:
            try:
                names[name]()
            except Exception as error:
                lines.append(f"FAILED {name}: {error!r}")
        return "\n".join([*lines, f"{len(lines)} failed, {len(tests) - len(lines)} passed"])

    def run(self, kit=EDITING, request="Please fix the failing tests."):
        jobs = {tool.name: job for job, tool in kit.items()}
        messages = [Message("user", request)]
        for self.turns in range(1, 40):  # noqa: B020
            step = decide(Prompt(tuple(messages), tuple(kit.values())))
            if not step.calls:
                return step.text
            calls = [
                Call(c.name, c.arguments, f"{self.turns}.{i}") for i, c in enumerate(step.calls)
            ]
            messages.append(Message("assistant", step.text or "", tuple(calls)))
            for call in calls:
                result = getattr(self, jobs[call.name])(*call.arguments.values())
                messages.append(Message("tool", json.dumps(result), call_id=call.id))
        raise AssertionError("It never stopped.")


BUGS = [(name, bug) for name, (_, _, bugs) in PROJECTS.items() for bug in bugs]


@pytest.mark.parametrize(("name", "bug"), BUGS, ids=lambda value: str(value))
def test_it_fixes_a_one_token_bug(name, bug):
    project = Project(name, bug)
    assert not project.test().startswith("0 failed")
    assert "The tests pass now" in project.run()
    assert project.test().startswith("0 failed")
    assert project.files[f"test_{name}.py"] == project.start[f"test_{name}.py"]
    assert project.turns <= 12


def test_two_bugs_through_renamed_tools_that_write_whole_files():
    project = Project("stats", ("+=", "-="), ("max(", "min("))
    assert "The tests pass now" in project.run(RENAMED, "get the tests passing")
    assert project.files["stats.py"] == PROJECTS["stats"][0]


def test_it_admits_and_undoes_what_it_cannot_fix_and_keeps_what_it_can():
    hard = ("max(values) - min(values)", "None")
    project = Project("stats", hard, ("+=", "-="))
    answer = project.run()
    assert "could not make all the tests pass" in answer
    assert "`total -= value` to `total += value`" in answer
    assert project.files == Project("stats", hard).files


@pytest.mark.parametrize(
    "crash",
    [
        "FAILED test_stats.py: NameError: name 'x' is not defined\n1 failed",
        "ERROR tests/test_stats.py - NameError\n1 passed, 1 error in 0.1s",
        "ERROR: test_stats (unittest.loader._FailedTest)\nRan 1 test\nFAILED (errors=1)",
    ],
)
def test_a_file_that_no_longer_loads_is_no_progress(crash):
    project = Project("stats", ("+=", "-="))
    verdicts = iter(["5 failed"])
    project.test = lambda: next(verdicts, crash)
    assert "I kept" not in project.run()
    assert project.files == project.start


def test_it_reads_the_tests_of_a_module_that_the_failure_names():
    project = Project("stats", ("+=", "-="))
    test, read, opened = project.test, project.read, []
    project.test = lambda: f"{test()} (in stats.py)"
    project.read = lambda path: opened.append(path) or read(path)
    assert "The tests pass now" in project.run()
    assert sorted(opened) == ["stats.py", "test_stats.py"]


def test_passing_code_is_left_alone():
    assert "already pass" in Project("stats").run()


def test_without_a_way_to_test_it_only_suggests():
    project = Project("stats", ("+=", "-="))
    answer = project.run({job: tool for job, tool in EDITING.items() if job != "test"})
    assert "untested guess is `+=`" in answer
    assert project.files == project.start


def test_a_refused_test_run_stops_it_and_the_edit_is_undone():
    project = Project("stats", ("+=", "-="))
    verdicts = iter([project.test(), "Error: the user said no."])
    project.test = lambda: next(verdicts)
    assert "said no" in project.run()
    assert project.files == project.start


def test_a_refused_edit_stops_it():
    project = Project("stats", ("+=", "-="))
    project.edit = lambda *values: "Error: PermissionError: read-only"
    assert "the edit was not made" in project.run()


@pytest.mark.parametrize(
    ("output", "failures"),
    [
        ("=== 2 failed, 3 passed, 1 error in 0.1s ===", 3),
        ("Ran 4 tests\n\nFAILED (failures=1, errors=1)", 2),
        ("Ran 4 tests\n\nOK", 0),
        ("PASS test_a\nFAIL test_b", 1),
        ("All 5 tests passed.", 0),
        ("The user did not allow it.", None),
    ],
)
def test_reading_test_output(output, failures):
    assert count_failures(output) == failures


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "x = 9 ** 9 ** 9",
        "x = 'a' * 10 ** 12",
        "x = sum(range(10 ** 12))",
        "x = [1]\n    while True: x = [x, x]",
        "test_it()",
        "open('planted', 'w')",
        "import os\n    os.getcwd()",
        "x = ().__class__",
        "x = f'{1:9999999999}'",
    ],
)
def test_a_dry_run_gives_up_on_anything_endless_huge_or_impure(body):
    tree = parse(f"def test_it():\n    {body}\n")
    assert predict({"test_x.py": tree}, iter(range(100_000))) == {"test_it": None}
