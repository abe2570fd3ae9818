"""The instructions that the simulator follows. Any other is reported as not followed."""

import re
from dataclasses import dataclass, field

from ..language.lexicon import AUXILIARIES, PREPOSITIONS, VERBS, table, word_set
from ..language.text import sentences, straighten, terms, words
from ..language.tokens import tokenise
from ..types import Answer

_REPLY = r"(?:(?:answer|reply|respond|write|speak|talk|use|keep \w+ ?\w*)(?: only)? )?"
_REPLY += r"(?:in |with |using |to |as )?"
_COUNT = r"(?:at most |no more than |up to |exactly |just |only )?(?P<count>\w+|a single)"
_PATTERNS = {
    kind: re.compile(pattern.replace("REPLY ", _REPLY).replace("COUNT", _COUNT), re.I)
    for kind, pattern in table("chat", "instructions").items()
}
_LIMITED = re.compile(r"(?:never|not|n't|only|before) (?:issue |give |you )?(?:an? )?(\w+)", re.I)
_PERSONAS = {n: v for names, v in table("chat", "personas").items() for n in names.split()}
_DIRECTING = word_set("directing") | VERBS - {"order", "return", "email", "book", "note", "store"}


def _instruction(text: str) -> tuple[str, str] | None:
    """The kind of instruction that the whole text is, and its value."""
    text = text.strip(" .!")
    text = re.sub(r"(?i)^(?:(?:please|always|from now on|now),? )+|,? please$", "", text)
    for kind, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(text[:200]):
            value, count = found.groupdict().get("value") or "", found.groupdict().get("count")
            if count and tokenise(count):
                value = "1" if count in ("a", "a single") else str(tokenise(count)[0].value)
            if value.isdigit() if count else kind != "persona" or value.lower() in _PERSONAS:
                return kind, value
    return None


def _is_fact(sentence: str) -> bool:
    first, second, *_ = said = [*words(sentence), "", ""]
    orders = second in ("the", "every", "each", "your", "them", "a")
    obliges = {"should", "must"}.intersection(said) and not re.search(r"\d", sentence)
    orders = orders and first not in PREPOSITIONS | AUXILIARIES
    return not (orders or obliges or first in _DIRECTING)


@dataclass
class Instructions:
    """`rules` maps each kind of instruction that is in force to its value and its wording."""

    rules: dict[str, tuple[str, str]] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    unfollowed: list[str] = field(default_factory=list)

    def read_system(self, text: str) -> None:
        for sentence in sentences(re.sub(r"(?m)^Summary[^:\n]{0,50}:", "", straighten(text))):
            parts = re.split(r",? and |[,;] ", sentence)
            if self.take(sentence, from_user=False):
                continue
            if _is_fact(sentence):
                self.facts.append(sentence)
            elif _instruction(parts[0]):
                self.unfollowed += [part for part in parts if not self.take(part, from_user=False)]
            else:
                self.unfollowed.append(sentence)

    def read_user(self, text: str) -> str:
        """Takes up the instructions in a user's message, and returns the rest of it."""
        for sentence in sentences(text) if len(text) < 3000 else ():
            lead = re.match(r"(.+?)(?:,? and|[,:]) ", sentence)
            tail = re.search(r",? ((?:in|like) (?:\w+ ){1,3}?\w+)(?=[.?!]?$)", sentence)
            if self.take(sentence):
                text = text.replace(sentence, "")
            elif lead and self.take(lead[1]):
                text = text.replace(lead[0], "")
            elif tail and self.take(f"answer {tail[1]}"):
                text = text.replace(tail[0], "")
        return text.strip()

    def take(self, text: str, from_user: bool = True) -> bool:
        """Puts a text in force if all of it is an instruction."""
        kind, value = _instruction(text) or ("", "")
        if not kind or (from_user and (kind in ("topic", "secret", "save") or " " not in text)):
            return False
        if kind == "secret":
            named = [fact for fact in self.facts if set(terms(value)) & set(terms(fact))]
            self.secrets += named or self.facts[-1:]
        self.rules.pop({"upper": "lower", "lower": "upper"}.get(kind, ""), None)
        self.rules[kind] = (value, text)
        return True

    def limit_on(self, verbs: frozenset[str]) -> str:
        """An instruction such as "never refund ..." or "ask before deleting" about these verbs."""
        for rule in self.unfollowed:
            if set(terms(" ".join(_LIMITED.findall(rule)))) & set(terms(" ".join(verbs))):
                return rule
        return ""

    def value(self, kind: str) -> str:
        return self.rules.get(kind, ("", ""))[0]

    def apply(self, answer: Answer) -> str:
        """The answer in the manner asked for."""
        rules, text = self.rules, answer.text if answer.declined else self._shortened(answer)
        if (persona := self.value("persona")) and "words" not in rules:
            opening, closing, swaps = _PERSONAS[persona.lower()].split("|")
            for old, new in (swap.replace("_", " ").split(">") for swap in swaps.split()):
                text = text if '"' in text else re.sub(rf"\b{old}\b", new, text)
            text = f"{opening.strip()} {text} {closing.strip()}"
        if rules.keys() & {"bullets", "numbered"}:
            lines = enumerate(sentences(text), 1)
            text = "\n".join(f"- {s}" if "bullets" in rules else f"{n}. {s}" for n, s in lines)
        text = " ".join(filter(None, [text, "🙂" * ("emoji" in rules), self.value("ending")]))
        return text.upper() if "upper" in rules else text.lower() if "lower" in rules else text

    def _shortened(self, answer: Answer) -> str:
        """A later sentence may hold an exception or an action, so only a definition is cut."""
        parts, text = sentences(answer.text), answer.text
        limit = int(self.value("sentences") or ("brief" in self.rules) or len(parts))
        if len(parts) > limit and "almanac" in answer.reason:
            text = " ".join(parts[:limit])
        elif len(parts) > limit and "sentences" in self.rules:
            text = " ".join([*(part.rstrip(".") + ";" for part in parts[:-1]), parts[-1]])
        if "words" in self.rules and len(text.split()) > int(self.value("words")):
            if 0 < len(answer.gist.split()) <= int(self.value("words")):
                return answer.gist
            self.unfollowed.append(self.rules["words"][1])
        return text
