"""Writes one function, and all that it uses, as a program."""

import inspect
from collections.abc import Callable

from looplab.statements import joined
from looplab.take_home.assembly import CannotAssemble, Program, check_names, embedded_source
from looplab.take_home.cells import Cells

# Whoever starts the program may be reading its standard output, as an MCP client does.
_QUIET_SHIM = "import sys\n_SCREEN = sys.stderr"
_QUIET_START = (
    "import sys\nsys.stdout = sys.stderr  # until the last lines, which start the program"
)


def script_for(name: str, function: Callable[[], object], sources: list[str]) -> str:
    entry = getattr(function, "__name__", "")
    if not Cells(sources).needed_for([entry]):
        raise CannotAssemble(
            f'Give it a function that a cell defines, with no brackets: `download_script("{name}", '
            "serve)`. It works only in the course's notebook, where Python can see the cells."
        )
    shim = embedded_source("looplab_shim.py")
    chosen = Cells([shim, _QUIET_SHIM, *sources]).needed_for([entry])
    code, ending = joined(chosen), f"{entry}()"
    if inspect.iscoroutinefunction(function):
        code, ending = f"import asyncio\n{code}", f"asyncio.run({ending})"
    if any(one.calls_at_once for one in chosen) and any("print" in one.uses for one in chosen):
        code, ending = f"{_QUIET_START}\n\n{code}", f"sys.stdout = sys.__stdout__\n    {ending}"
    program = Program()
    body = program.add_cell(code)
    source = f'{program.import_lines()}\n\n{body}\n\n\nif __name__ == "__main__":\n    {ending}\n'
    check_names(source, "Define it in a cell, or stop using it.")
    return source.lstrip()
