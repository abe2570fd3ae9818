"""Expands a short message that depends on the one before: "And Rome?", or a value asked for."""

import re

from .conversation import Turn, fields_of
from .language.clauses import read_clauses
from .language.lexicon import RESERVED, word_set
from .language.text import straighten
from .language.tokens import Token, tokenise
from .tools.values import is_unit

ASKING_FOR = "Could you tell me the {}?"
_ASKED_FOR = re.compile(r'Could you tell me the "?([\w ]+)(?:" value)?\?')
_AGAIN = re.compile(
    r"(?:(?:ok|okay|and),? )*(?:and|(?:what|how) about) (.+?)(?:,? please)?([?.!]*)", re.I
)
_CORRECTION = re.compile(
    r"(?:(?:sorry|actually|no|oops),? )+(?:it's |it is |i meant |make that )?(.+?)[.!]*", re.I
)
_LONGEST = 80
_DEEPEST = 8


def spelt_out(turns: list[Turn], depth: int = 0) -> str:
    """The last turn's message, in a form that stands alone."""
    said = straighten(turns[-1].said).strip()
    if len(turns) < 2 or len(said) > _LONGEST or depth > _DEEPEST:
        return said
    previous = turns[-2]
    if asked := _ASKED_FOR.search(previous.reply):
        if value := _value_given(said, asked[1]):
            return f"My {asked[1]} is {value}. {spelt_out(turns[:-1], depth + 1)}"
    elif found := _AGAIN.fullmatch(said) or _CORRECTION.fullmatch(said):
        request = _replaced(spelt_out(turns[:-1], depth + 1), found[1], previous)
        # With a question mark, a look-up is made again and a change is not.
        doubts = found.re is _CORRECTION or "?" in said or "about" in said.lower()
        if request and doubts and previous.results:
            return re.sub(r"(?i)^(?:can|could|would|will) \w+ ", "", request).rstrip(".?!") + "?"
        return request or said
    return said


def _value_given(said: str, label: str) -> str:
    """The value in an answer such as "it's 88". Several plain words are put in quotes."""
    clauses = read_clauses(said)
    value = clauses[0].text if len(clauses) == 1 and not clauses[0].question_mark else ""
    lead = rf"(?i)^(?:(?:it's|it is|(?:the|my) {label} is|{label}|in|for|from|to|at|on|the) )+"
    value = re.sub(lead, "", value)
    tokens = tokenise(f"to {value}")[1:]
    common = RESERVED | word_set("look", "change") | {"thanks", "ok", "yes", "bye", "hello", "?"}
    if not tokens or any((token.word or token.text.lower()) in common for token in tokens):
        return ""
    return f'"{value}"' if len(tokens) > 1 and all(t.kind == "word" for t in tokens) else value


def _replaced(request: str, fragment: str, previous: Turn) -> str:
    """The request with the fragment's value in place of the one value that is like it."""
    clauses = read_clauses(request)
    *lead, new = tokenise(f"to {fragment}")[1:]
    if len(clauses) != 1 or new.word in RESERVED or new.kind == "mark" or len(lead) > 2:
        return ""
    tokens = clauses[0].tokens
    sent = {str(v).lower() for r in previous.results for _, v in fields_of(r.call.arguments)}
    alike = [(n, t) for n, t in enumerate(tokens) if _sort_of(t) == _sort_of(new)]
    alike = [(n, t) for n, t in alike if t.is_value or t.word in (sent or [tokens[-1].word])]
    for term in (word.term for word in lead if word.word not in word_set("article")):
        alike = [(n, t) for n, t in alike if term in [x.term for x in tokens[max(0, n - 2) : n]]]
    alike = [(n, t) for n, t in alike if t.kind == new.kind] or alike
    if len(alike) == 1:
        return request[: alike[0][1].start] + new.text + request[alike[0][1].end :]
    if not alike and lead and lead[0].word in word_set("preposition"):
        return f"{request[: tokens[-1].end]} {fragment}{request[tokens[-1].end :]}"
    return ""


def _sort_of(token: Token) -> str:
    sort = "word" if token.kind in ("name", "quote") else token.kind
    return "unit" if is_unit(token.spelt) else sort
