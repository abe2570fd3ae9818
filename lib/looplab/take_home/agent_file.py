"""Writes agent.py: a shim for Looplab, the learner's agent, and a chat in the terminal."""

import re
from dataclasses import dataclass, field

from looplab.statements import Statement, cell_statements, joined, needed_for
from looplab.take_home.agent_calls import RESPOND, agents_in
from looplab.take_home.assembly import CannotAssemble, Program, check_names, embedded_source
from looplab.take_home.cells import Cells

_MARKED = re.compile(r"\s*#\s*agent\.py\b", re.I)
_SO_FAR = re.compile(r"\s*#\s*the agent so far\b", re.I)
_OPENING = '''"""My agent, from the Looplab course. It needs Python 3.11 or newer.

Start the practice model in one terminal:   python practice_model.pyz
Then chat in another:                       python agent.py

For a real model, set the environment variables LLM_BASE_URL, LLM_MODEL and LLM_API_KEY.
"""'''
_PROJECT_OPENING = '"""My agent, from the Looplab course. README.md says how to run it."""'
_FOR_OPENAI = """# `OpenAI()` reads these, so it talks to the same model.
os.environ.update(OPENAI_BASE_URL=LLM_BASE_URL, OPENAI_API_KEY=LLM_API_KEY)"""
_FOR_MODULES = """# Your own modules can import from `looplab`, as they did in the notebook.
sys.modules["looplab"] = sys.modules[__name__]"""
_CLOSING = 'if __name__ == "__main__":\n    main(respond, INSTRUCTIONS)\n'


@dataclass
class Agent:
    """The learner's part of agent.py."""

    parts: list[str]
    # Functions in the marked cells that nothing calls.
    unused: list[str] = field(default_factory=list)

    @property
    def statements(self) -> list[Statement]:
        return [one for part in self.parts for one in cell_statements(part)]

    @property
    def uses_scratch(self) -> bool:
        cells = Cells(self.parts)
        return not cells.defines("Scratch") and any("Scratch" in s.uses for s in cells.statements)

    @property
    def left_out(self) -> list[str]:
        """The first line of each statement that only a notebook can run."""
        program = Program()
        for part in self.parts:
            program.add_cell(part)
        return program.left_out


def calls_in(sources: list[str]) -> list[str]:
    """Each agent of the notebook, as the call that asks it. The likeliest is first."""
    if any(map(_MARKED.match, sources)):
        return [RESPOND]
    if calls := agents_in(Cells(sources)):
        return calls
    raise CannotAssemble(
        "No cell starts with the comment `# agent.py`, and none has a function that takes a "
        "`question` and asks a model. Write one, or write `async def respond(messages, text)`."
        if sources
        else "This is not the course's notebook, where Python can see the cells."
    )


def agent_for(call: str, sources: list[str]) -> Agent:
    if any(map(_MARKED.match, sources)):
        return _from_marked([s for s in sources if _MARKED.match(s) or _SO_FAR.match(s)])
    return _from_call(call, sources)


def _from_marked(marked: list[str]) -> Agent:
    whole = Agent(marked)
    advice = "Make `# agent.py` the first line of the cell that does, or stop using it."
    check_names(source_of(whole), advice)
    cells = Cells(marked)
    history = [one for one in cells.statements if not one.awaits]
    # Leaving one of these out changes nothing unless something uses it.
    idle = [
        one
        for one in history
        if not one.calls_at_once
        and (one.is_block or (one.binds and _SO_FAR.match(cells.source_of[one])))
    ]
    needed = set(needed_for(["respond", "INSTRUCTIONS"], history))
    for index, one in enumerate(history):
        if one not in idle:
            needed.update(needed_for(one.uses, history[:index]), needed_for(one.uses, history))
    unused = [one for one in idle if one not in needed]
    parts = [_without(cell, [s for s in unused if cells.source_of[s] == cell]) for cell in marked]
    names = {name for one in unused if one.is_block for name in one.binds}
    return Agent(parts, sorted(names.difference(*(one.binds for one in needed))))


def _without(cell: str, statements: list[Statement]) -> str:
    cell = cell.replace("\r\n", "\n")
    for statement in statements:
        cell = re.sub(rf"^{re.escape(statement.source)}$\n*", "", cell, count=1, flags=re.M)
    return cell


def _from_call(call: str, sources: list[str]) -> Agent:
    extra = []
    if call != RESPOND:
        alone = "" if re.search(r"(?<!\*)\bmessages\b", call) else "  # Each question stands alone."
        extra.append(f"async def respond(messages, text):\n    return {call}{alone}")
    cells = Cells(['INSTRUCTIONS = "You are a helpful assistant."', *sources, *extra])
    agent = Agent([joined(cells.needed_for(["respond", "INSTRUCTIONS"]))])
    check_names(source_of(agent), "Define it in a cell, or stop using it.")
    return agent


def source_of(
    agent: Agent, *, in_project: bool = False, imports: frozenset[str] = frozenset()
) -> str:
    """`imports` are the packages that the agent, or a module of the learner's, imports."""
    program = Program()
    setting_up = [embedded_source("practice_server.py")] if in_project else []
    setting_up.append(embedded_source("looplab_shim.py"))
    if agent.uses_scratch:
        setting_up.append(embedded_source("scratch.py"))
    if imports & {"openai", "pydantic_ai"}:
        setting_up.append(_FOR_OPENAI)
    if "looplab" in imports:
        setting_up.append(_FOR_MODULES)
    chat = [embedded_source("terminal_chat.py"), _CLOSING]
    if any("main" in one.changes for one in Cells(agent.parts).statements):
        chat = [part.replace("main(", "chat_in_terminal(") for part in chat]
    sections = {
        "What Looplab did for you, in plain Python": list(map(program.add_cell, setting_up)),
        "Your agent": list(map(program.add_cell, agent.parts)),
        "The chat in the terminal": [program.add_cell(chat[0]), chat[1]],
    }
    parts = [f"{_PROJECT_OPENING if in_project else _OPENING}\n\n{program.import_lines()}"]
    for title, pieces in sections.items():
        parts += [f"# {f' {title} ':=^90}", *filter(None, pieces)]
    return "\n\n\n".join(parts)
