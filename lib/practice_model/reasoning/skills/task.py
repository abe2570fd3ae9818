"""Tells an instruction apart from the material that it is about."""

import re
from dataclasses import dataclass

from ..conversation import fields_of, parse
from ..language.lexicon import pattern
from ..language.text import as_sentence, mask_quotes, sentences, words
from ..types import Message, Prompt

_LONGEST_INSTRUCTION = 1500


@dataclass(frozen=True)
class Task:
    instruction: str
    text: str  # The material, when it came in one piece.
    history: tuple[Message, ...] = ()  # The material, when it is the conversation itself.
    standing: bool = False  # Set by the system prompt, for whatever the user sends.

    @property
    def material(self) -> str:
        """The text or, failing that, the last thing that was said."""
        said = (message.text for message in reversed(self.history) if message.role != "system")
        return self.text or next(filter(None, said), "")


def commanding(verbs: str) -> re.Pattern[str]:
    """Matches these verbs where they give an order, and not in passing."""
    opening = r"(?:^|[.!?:,] |\b(?:please|you|then|now|and|(?:is|you) to|briefly|always) )"
    return re.compile(rf"{opening}(?:{verbs})\b", re.I | re.M)


def find_task(prompt: Prompt, asks: re.Pattern[str]) -> Task | None:
    """The task, if the system prompt or the last message asks for it and no tool should."""
    *earlier, last = prompt.messages or [Message("system", "")]
    if prompt.tool_choice == "required" or last.role == "tool":
        return None
    has_tools = bool(prompt.tools) and prompt.tool_choice != "none"
    system = "\n".join(one.text for one in earlier if one.role == "system")[:_LONGEST_INSTRUCTION]
    spoken = tuple(one for one in earlier if one.role != "system")
    # An order among the first sentences is its job, unless it is a rule for some occasions.
    orders = [one for one in sentences(system)[:3] if asks.search(one)]
    occasional = all(re.search(r"(?i)\b(?:when|if) \w+ ask|^(?:when|if)\b", one) for one in orders)
    if last.role != "system" and not (has_tools or occasional):
        whole = spoken and re.search(r"conversation|chat", system, re.I)
        return Task(system, "", (*spoken, last)) if whole else Task(system, last.text, (), True)
    instruction, text = split(last.text, asks)
    for_a_tool = has_tools and any(asks.search(tool.description) for tool in prompt.tools)
    if last.role == "assistant" or for_a_tool or not instruction:
        return None
    if spoken and re.fullmatch(r"what [^.?]{0,40}\b(?:we|I|you)\b[^.?]{0,40}\?", text, re.I):
        instruction, text = last.text, ""  # "What did we decide? Sum it up."
    if text:
        return Task(instruction, text) if not has_tools or len(text.split()) > 5 else None
    points_back = pattern("points_back").search(instruction) or len(instruction.split()) < 6
    return Task(instruction, "", tuple(earlier)) if spoken and points_back else None


def split(text: str, asks: re.Pattern[str]) -> tuple[str, str]:
    """The instruction and the material. The first is empty if nothing `asks`."""
    text = text.strip()
    if not asks.search(f"{text[:_LONGEST_INSTRUCTION]}\n{text[-_LONGEST_INSTRUCTION:]}"):
        return "", text
    head, rest = _cut(text)
    # In "Summarise this. Keep it short. <text>", the second sentence is an order too.
    opens = head.endswith("?") or (asks.search(head) and not head.rstrip().endswith(":"))
    if opens and (more := pattern("orders").match(rest[:1000])):
        head, rest = head + more[0], rest[more.end() :]
    if asks.search(head[:_LONGEST_INSTRUCTION]):
        return head.strip()[:_LONGEST_INSTRUCTION], _unquoted(rest)
    for sentence in sentences(text[-_LONGEST_INSTRUCTION:])[-3:]:
        if asks.search(mask_quotes(sentence)):
            at = text.rfind(sentence)
            return text[at:], _unquoted(text[:at])
    return "", text


def _cut(text: str) -> tuple[str, str]:
    """Cuts where an opening instruction would end."""
    start = mask_quotes(text[:_LONGEST_INSTRUCTION])
    marks = re.finditer(r':\s+|(?<!:)\n(?:\s*\n|(?!\s*[-*{}"]))|(?<=\s)(?="_{12,}")', start)
    listing = pattern("in_a_list").search
    cuts = [m.end() for m in marks if not (":" in m[0] and listing(start, 0, m.start()))]
    cuts += [label.start() for label in pattern("label").finditer(start, 1)][:1]
    end = min(cuts) if cuts else len(next(iter(sentences(text)), text))
    return text[:end], text[end:]


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(pattern("label").findall(text)) == 1 and (label := pattern("label").match(text)):
        text = text[label.end() :]
    wrapped = re.fullmatch(r"(\"\"\"|```|\"|')(.+)\1[.?]?|<(\w+)>(.+)</\3>", text, re.S)
    return (wrapped[2] or wrapped[4]).strip() if wrapped else text


def statements(text: str) -> list[str]:
    """The sentences of a text, with any that is JSON put into words."""
    data = parse(text.strip())
    if not isinstance(data, dict | list):
        lines = text.strip().splitlines()
        return [one for line in lines for one in statements(line)] if lines[1:] else sentences(text)
    fields = [(" ".join(words(key)), value) for key, value in fields_of(data) if value is not None]
    return [as_sentence(f"the {key} is {value}" if key else str(value)) for key, value in fields]
