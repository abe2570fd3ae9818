"""Writes "the agent so far" from earlier lessons' code, so that it cannot drift from them."""

import ast
import builtins
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace

from .definitions import Definition, Import, imports_of, kept_definitions, names_bound, solved_code
from .model import Cell, Lesson
from .problems import CourseError, did_you_mean
from .python import parse

# Marks a cell that holds its code already, as in a downloaded lesson.
WRITTEN_OUT = "looplab_written_out"
_LINE_LENGTH = 100


def write_so_far(cell: Cell, lesson: Lesson, earlier: Iterable[Lesson]) -> Cell:
    """`earlier` is oldest first, and is read only if the cell asks for something."""
    if cell.metadata.get(WRITTEN_OUT):
        return cell
    wanted = _wanted(cell)
    imports = set(imports_of(cell))
    heading = "# Set-up: this lesson's imports"
    definitions: list[Definition] = []
    if wanted:
        dependencies = _Dependencies(list(earlier), imports)
        dependencies.choose(cell, wanted, set().union(*map(names_bound, solved_code(lesson))))
        heading = f"# The agent so far: {', '.join(wanted)}"
        definitions = dependencies.in_running_order()
    source, complete = (
        f"{heading}\n{_import_lines(imports)}{_joined(each, after_imports=bool(imports))}".rstrip()
        for each in (_with_gaps(definitions, wanted), definitions)
    )
    return replace(cell, source=source, with_solutions=complete if complete != source else "")


def _with_gaps(definitions: list[Definition], wanted: list[str]) -> list[Definition]:
    """Leaves a place for the learner's own code where ours would answer a graded exercise."""
    needed = set(wanted).union(*(d.uses for d in definitions if not d.withheld))
    return [
        replace(definition, source=as_published(definition))
        for definition in definitions
        if not definition.withheld or definition.binds & needed
    ]


def as_published(definition: Definition) -> str:
    if not definition.withheld:
        return definition.source
    names = ", ".join(sorted(definition.binds))
    advice = (
        f"`{names}` is your answer to a graded exercise in {definition.lesson_id}. "
        "Paste it into the cell 'The agent so far', and run that cell. "
        "If you have passed it in this browser, press 'Use yours' under that cell instead."
    )
    stop = f'raise NotImplementedError("{advice}")'
    keyword = re.search(r"^(?:async +)?def ", definition.source, re.MULTILINE)
    stub = f"{keyword[0]}{names}(*args, **kwargs):\n    {stop}" if keyword else stop
    return f"# Graded, so it is left out. Put your own `{names}` in place of this.\n{stub}"


def _wanted(cell: Cell) -> list[str]:
    wanted: list[str] = []
    for node in parse(cell).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            continue
        value = node.value if isinstance(node, ast.Expr) else node
        for name in value.elts if isinstance(value, ast.Tuple) else [value]:
            if not isinstance(name, ast.Name):
                message = "A `so-far` cell holds imports, then a line of names: `chat, run_tool`."
                raise CourseError(cell.place.down(node.lineno - 1), message)
            wanted.append(name.id)
    return wanted


class _Dependencies:
    """Chooses the earlier definitions that some names need, and adds to `imports` for them."""

    def __init__(self, earlier: Collection[Lesson], imports: set[Import]) -> None:
        self.history = [found for lesson in earlier for found in kept_definitions(lesson)]
        self.latest = {name: found for found in self.history for name in found.binds}
        self.importable: dict[str, set[Import]] = {}
        for cell in (cell for lesson in earlier for cell in solved_code(lesson)):
            self._offer(imports_of(cell))
        self._offer(imports)
        self.imports = imports
        self.chosen: set[Definition] = set()

    def _offer(self, imports: Iterable[Import]) -> None:
        for imported in imports:
            # `import a.b` and `import a.c` both bind `a`, and both are needed.
            others = self.importable.get(imported.binds, set()) if not imported.module else set()
            self.importable[imported.binds] = {imported} | {i for i in others if not i.module}

    def choose(self, cell: Cell, wanted: list[str], defined_later: set[str]) -> None:
        for name in wanted:
            if name in self.latest:
                self.chosen |= self._reach(self.latest[name])
            elif name in self.importable:
                self.imports |= self.importable[name]
            else:
                raise CourseError(
                    cell.last_line,
                    f"No `keep` cell of an earlier lesson defines `{name}`. Earlier means that its "
                    f"folder's name sorts first.{did_you_mean(name, self.latest)}",
                )
        for definition in sorted(self.chosen, key=self.history.index):
            for name in sorted(definition.uses - self.latest.keys()):
                if name in self.importable:
                    self.imports |= self.importable[name]
                elif name not in defined_later and not hasattr(builtins, name):
                    raise CourseError(
                        definition.place,
                        f"This code is needed at {cell.place}, but it uses `{name}`, which is not "
                        f"kept. Tag the cell that defines `{name}` with `keep`.",
                    )

    def _needs(self, definition: Definition, names: Iterable[str]) -> list[Definition]:
        found = []
        for name in sorted(names):
            if name in definition.binds:
                # `TOOLS = TOOLS + [...]` builds on the definition before it.
                before = self.history[: self.history.index(definition)]
                found += [other for other in before if name in other.binds][-1:]
            elif name in self.latest:
                found.append(self.latest[name])
        return found

    def _reach(self, start: Definition) -> set[Definition]:
        reached, waiting = set(), [start]
        while waiting:
            definition = waiting.pop()
            if definition not in reached:
                reached.add(definition)
                waiting += self._needs(definition, definition.uses)
        return reached

    def in_running_order(self) -> list[Definition]:
        """The order they were taught in, except that what a statement runs must come before it."""
        ordered: list[Definition] = []
        started: set[Definition] = set()

        def place(definition: Definition) -> None:
            if definition in started:
                return
            started.add(definition)
            first = set(self._needs(definition, definition.uses_at_once))
            if definition.calls_at_once:
                reach = self._reach(definition)
                first |= {d for d in reach if not d.uses_at_once & definition.binds}
            for needed in sorted(first, key=self.history.index):
                place(needed)
            ordered.append(definition)

        for definition in sorted(self.chosen, key=self.history.index):
            place(definition)
        return ordered


def _joined(definitions: list[Definition], after_imports: bool) -> str:
    text = ""
    previous: Definition | None = None
    for definition in definitions:
        pair = [definition, previous] if previous else [definition]
        if any(one.is_block for one in pair):
            gap = "\n\n\n"
        else:
            gap = "\n" if previous and not any("\n" in one.source for one in pair) else "\n\n"
        text += (gap if previous or after_imports else "") + definition.source
        previous = definition
    return text


def _import_lines(imports: set[Import]) -> str:
    """Sorted and merged as isort would: the standard library first."""
    groups: dict[bool, list[str]] = {True: [], False: []}
    for module in sorted({imported.module for imported in imports}):
        names = sorted(
            (
                f"{i.name} as {i.alias}" if i.alias else i.name
                for i in imports
                if i.module == module
            ),
            key=lambda name: (not name.isupper(), name[0].islower(), name.lower()),
        )
        if module:
            line = f"from {module} import {', '.join(names)}"
            if len(line) > _LINE_LENGTH:
                line = f"from {module} import (\n" + "".join(f"    {n},\n" for n in names) + ")"
            groups[_is_standard(module)].append(line)
        else:
            for name in names:
                groups[_is_standard(name)].append(f"import {name}")
    return "\n\n".join("\n".join(lines) for lines in groups.values() if lines)


def _is_standard(module: str) -> bool:
    return module.split()[0].partition(".")[0] in sys.stdlib_module_names
