"""From a prompt to the next reply."""

import random
from dataclasses import replace

from .answers.declining import other_language
from .answers.instructions import Instructions
from .answers.recall import Knowledge
from .answers.results import describe
from .conversation import Conversation
from .follow_ups import spelt_out
from .language.clauses import read_clauses
from .language.text import shorten
from .planning import Planner
from .schemas import conform
from .skills.classify import classify, judge
from .skills.draft import draft
from .skills.repair import repair
from .skills.structured import extract, shape
from .skills.structured.extraction import Source, extract_fields
from .skills.summarise import summarise
from .tools.choosing import Toolbox
from .tools.signatures import signature_of
from .tools.suggestions import suggest
from .types import Answer, Call, Decision, Prompt

MOST_CALLS = 20
_SKILLS = (repair, summarise, draft, judge, classify, extract)
_LEAD_INS = ("", "Sure. ", "Here you are. ", "All right. ")
_FORBIDDEN = Answer("I can't finish without a tool.", "tool_choice forbids a call", "", "unknown")


def decide(prompt: Prompt) -> Decision:
    """What to say or call next. The same prompt, seed included, always gives the same."""
    conversation, instructions = Conversation.read(prompt.messages), Instructions()
    instructions.read_system(conversation.system)
    skill, decision = next(((s, d) for s in _SKILLS if (d := s(prompt))), (extract, None))
    spoken = replace(prompt, messages=tuple(m for m in prompt.messages if m.role != "system"))
    if decision is None:
        decision = _follow(prompt, conversation, instructions)
    elif not (prompt.tools or decision.declined) and skill(spoken) == decision:
        # The same decision without the system prompt shows that it had no effect.
        rules = [text for kind, (_, text) in instructions.rules.items() if kind != "usual"]
        unfollowed = (*decision.unfollowed, *instructions.unfollowed, *rules)
        decision = replace(decision, unfollowed=unfollowed)
    return shape(prompt, decision)


def _follow(prompt: Prompt, conversation: Conversation, instructions: Instructions) -> Decision:
    chance = random.Random(f"{prompt.seed} {conversation.current.said!a}")
    varies, may_call = chance.random() < prompt.temperature, prompt.tool_choice != "none"
    results = conversation.current.results
    usable = prompt.tools if may_call or results else ()
    offered = [tool for tool in usable if prompt.forced_tool in (None, tool.name)]
    toolbox = Toolbox(list(map(signature_of, offered)), chance if varies else None)
    for turn in conversation.earlier:
        instructions.take(turn.said)
    message = instructions.read_user(spelt_out([*conversation.earlier, conversation.current]))
    planner = Planner(toolbox, Knowledge(conversation, instructions))
    answers, runner = planner.answer(message or "ok"), planner.executor.runner

    wanted = runner.wanted[: MOST_CALLS if prompt.parallel else 1]
    if not wanted and offered and (prompt.forced_tool or prompt.tool_choice == "required"):
        wanted = [_demanded(toolbox, message)]
    if wanted and may_call:
        reason = _line([why for _, why in wanted], prompt)
        return Decision(None, tuple(call for call, _ in wanted), reason)
    if wanted:
        answers = [_FORBIDDEN]
    elif results and not runner.seen and answers[-1].declined:
        # Calls were made that it would not have made, as when a person played the model.
        answers = [Answer(describe(one), "it read out the results") for one in results]

    declined = next((answer.declined for answer in answers if answer.declined), "")
    text = " ".join(dict.fromkeys(answer.text for answer in answers))
    if varies and not (declined or instructions.rules.keys() & {"words", "sentences"}):
        text = chance.choice(_LEAD_INS) + text
    reason = _line([answer.reason for answer in answers], prompt)
    answer = Answer(text, reason, answers[0].gist * (len(answers) == 1), declined)
    answer = (other_language(message) if declined and not results else None) or answer
    suggestion = suggest(toolbox, planner.nearest) if answer.declined.startswith("words") else ""
    text = instructions.apply(answer)
    return Decision(text, (), reason, answer.declined, suggestion, tuple(instructions.unfollowed))


def _demanded(toolbox: Toolbox, message: str) -> tuple[Call, str]:
    """A call is demanded, so it takes the nearest tool and fills it as it would a schema."""
    clauses = read_clauses(message[:1000], toolbox.verbs) or read_clauses("ok")
    matches = [found for clause in clauses for found in toolbox.matches(clause)]
    nearest = max(matches, key=lambda found: (len(found.topic), len(found.values)))
    tool = nearest.signature.tool
    arguments = extract_fields(tool.parameters, Source(message))
    arguments |= {} if nearest.leftover else nearest.arguments()[0]
    arguments, invented = conform(arguments, tool.parameters | {"type": "object"})
    why = f"tool_choice demands a call, and {tool.name} is the nearest on offer"
    why += f", with a placeholder for {', '.join(invented)}" * bool(invented)
    return Call(tool.name, arguments), why


def _line(reasons: list[str], prompt: Prompt) -> str:
    line = shorten("; ".join(dict.fromkeys(reasons)), 300)
    opens_with_name = any(line.startswith(tool.name) for tool in prompt.tools)
    return (line if opens_with_name else line[:1].upper() + line[1:]) + "."
