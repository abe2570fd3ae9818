"""The agent as a small project: its code, data, tests and README, and the practice model."""

import ast
import io
import json
import zipfile
from collections.abc import Mapping
from importlib import resources
from string import Template

from looplab.statements import Statement, joined
from looplab.take_home.agent_file import Agent, source_of
from looplab.take_home.assembly import CannotAssemble, Program, check_names, refuse_keys
from looplab.take_home.cells import Cells
from looplab.take_home.dependencies import dependencies_of

FOLDER = "my-agent"

_DEFAULTS = """# Add a case for each thing that must work: {"question": "...", "expect": "..."}
CASES = []


def grade(answer, case):
    return case["expect"] in answer
"""


class Project:
    def __init__(self, agent: Agent, sources: list[str]) -> None:
        self.agent = agent
        self._evals = self._find_evals(sources)
        self.dependencies = dependencies_of(agent.statements + self._evals)

    def _find_evals(self, sources: list[str]) -> list[Statement]:
        """`CASES` and `grade`, as in the lesson on evals, or the last list of that shape."""
        cells = Cells(sources)
        lists = [n for one in cells.statements if _holds_cases(one) for n in sorted(one.changes)]
        if any("CASES" in one.binds and _may_hold_cases(one) for one in cells.statements):
            lists.append("CASES")
        self.has_cases = bool(lists)
        alias = [] if "CASES" in lists else [f"CASES = {name}" for name in lists[-1:]]
        given = [_DEFAULTS, *(sources if self.has_cases else []), *alias]
        return Cells(given).needed_for(["CASES", "grade"])

    def zipped(self, practice_model: bytes, with_all_files: bool) -> bytes:
        requirements = self.dependencies.requirements + ["pytest"] * self.agent.uses_scratch
        agent = source_of(self.agent, in_project=True, imports=self.dependencies.imports)
        blanks = {
            "requirements": json.dumps(requirements),
            "run": "uv run agent.py" if requirements else "python agent.py",
            "test": "uv run pytest" if requirements else "python -m pytest",
            "needs": _from_template("needs-packages.md" if requirements else "needs-python.md"),
        }
        own = {name: _from_template(name, **blanks) for name in ("README.md", "pyproject.toml")}
        own |= {"agent.py": agent, "test_agent.py": self._tests(agent)}
        files = {name: text.encode() for name, text in own.items()}
        files["practice_model.pyz"] = practice_model
        paths = self.dependencies.files | (self.dependencies.left_behind if with_all_files else {})
        for name in sorted(files.keys() & paths):
            raise CannotAssemble(
                f"You have a file `{name}`, and the project has one of that name. Rename yours."
            )
        data = {name: path.read_bytes() for name, path in paths.items()}
        refuse_keys(agent + own["test_agent.py"])
        for name, content in data.items():
            refuse_keys(content.decode(errors="replace"), f"The file `{name}`")
        return _zip({f"{FOLDER}/{name}": content for name, content in (files | data).items()})

    def _tests(self, agent: str) -> str:
        """What the agent has too is imported from it, so that a grader sees the agent's state."""
        in_agent = Cells([agent])
        shared = {one.source for one in in_agent.statements if not one.is_import}
        own = [one for one in self._evals if one.source not in shared]
        wanted = {"CASES", "grade"}.union(*(one.uses for one in own))
        wanted -= {name for one in own for name in one.changes}
        names = sorted({"INSTRUCTIONS", "respond", *filter(in_agent.defines, wanted)})
        program = Program()
        program.add_cell("import asyncio, inspect, pytest")
        body = program.add_cell(joined(own))
        text = _from_template(
            "test_agent.py", imports=program.import_lines(), names=", ".join(names), cases=body
        )
        check_names(text, "The eval cases need it. Define it in a cell, or stop using it.")
        return text


def _holds_cases(statement: Statement) -> bool:
    """Whether it makes a list of dicts with a question and an expect, or adds to one."""
    for node in () if statement.is_block else ast.walk(statement.node):
        match node:
            case (
                ast.List([ast.Dict(keys), *_])
                | ast.ListComp(ast.Dict(keys))
                | ast.Call(ast.Attribute(attr="append"), [ast.Dict(keys)])
            ) if {"question", "expect"} <= _constant_keys(keys) and len(statement.changes) == 1:
                return True
    return False


def _may_hold_cases(statement: Statement) -> bool:
    """A list that is written out must have a question in each dict. One from a file may have."""
    match statement.node:
        case ast.Assign(value=ast.List([first, *_])):
            return isinstance(first, ast.Dict) and "question" in _constant_keys(first.keys)
    return True


def _constant_keys(keys: list[ast.expr | None]) -> set[object]:
    return {key.value for key in keys if isinstance(key, ast.Constant)}


def _from_template(name: str, **blanks: str) -> str:
    template = resources.files("looplab.take_home") / "templates" / f"{name}.txt"
    return Template(template.read_text(encoding="utf-8")).substitute(blanks)


def _zip(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
