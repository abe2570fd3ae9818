"""A wording that would work with the offered tools. Each is tried before it is suggested."""

import re

from ..language.clauses import read_clauses
from ..language.lexicon import LOOK, table
from ..language.text import as_sentence, join_naturally
from .choosing import Toolbox
from .matching import Match
from .signatures import Parameter, Signature


def suggest(toolbox: Toolbox, nearest: Match | None) -> str:
    """Its values are samples: the user's own may be the very ones that they ruled out."""
    others = sorted(toolbox.signatures, key=lambda one: one.changes)[:3]
    for signature in [nearest.signature, *others] if nearest else others:
        opening = re.split(r"[:,.(]| by (?:its|their)", signature.summary)[0].split()
        for words in ([signature.verb, *opening[1:]], signature.name_words):
            wording = _wording(" ".join(words), signature)
            clauses = read_clauses(wording, toolbox.verbs)
            found = toolbox.choose(clauses[0]) if len(clauses) == 1 else None
            if found and found.signature is signature and not found.missing:
                return wording
    return ""


def _sample(one: Parameter) -> str:
    sample = table("tables", "samples").get(one.kind, "2" if one.is_numeric else '"..."')
    return str(one.choices[0]).replace("_", " ") if one.choices else sample


def _wording(text: str, signature: Signature) -> str:
    """Each value takes the place of "a city" or the like, or else follows with its label."""
    text = text if signature.changes or text.partition(" ")[0] in LOOK else f"get the {text}"
    labelled = []
    for one in signature.required:
        noun = one.label.partition(" ")[0]
        value = f"{noun} {_sample(one)}" if one.kind == "identifier" else _sample(one)
        if one.kind == "boolean":
            text = text.replace(" or off", "") if "on or off" in text else f"{text} {one.label}"
        elif not one.role and (found := re.search(rf"\ban? {noun}\b", text)):
            text = text.replace(found[0], value, 1)
        elif one.role:
            text = re.sub(rf" {one.role} an? .*", "", text) + f" {one.role} {value}"
        else:
            labelled.append(f"{one.label} {_sample(one)}")
    return as_sentence(text + f" with {join_naturally(labelled)}" * bool(labelled))
