"""What a tool's name, description and schema say about it."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..language.clauses import Clause
from ..language.lexicon import ARTICLES, LOOK, VERBS, entries, table, word_set
from ..language.text import asked_as, sentences, stem, terms, with_synonyms, words
from ..schemas import is_nullable, resolve
from ..types import Json, Tool

_TEXT_KINDS = ("text", "query", "command")
_EXAMPLES = re.compile(r"\b(?:e\.?g\.?|such as|for example|like|one of)[:,]? ([^.;)]+)", re.I)
_PREAMBLE = re.compile(r"(?i)^(?:\w+: |\w+ly (?=\w+ (?:an?|the) )|(?:use )?this \w+ (?:to )?)+")
_RULED_OUT = re.compile(r"(?:\b(?:not|never|except|cannot)\b|n't\b)[^.;]*", re.I)
_READS, _RELAYS = word_set("look", "compute"), word_set("relay")
_LOOK_TERMS = frozenset(map(stem, LOOK))
_CHECKING = (["check", "in"], ["check", "out"])


def _listed_under(heading: str, named: list[str]) -> str:
    listed = table("tables", heading).items()
    return next((key for key, signs in listed if not set(signs.split()).isdisjoint(named)), "")


class Parameter:
    """A place for one value or a list of them."""

    def __init__(self, name: str, given: Any, root: Json, required: bool) -> None:
        self.name, self.required = name, required and not is_nullable(given)
        self.schema = outer = resolve(given, root)
        self.is_list = "array" in str(outer.get("type"))
        self.schema = resolve(outer.get("items"), root) if self.is_list else outer
        self.label = " ".join(words(name))
        self.description = str(outer.get("description") or self.schema.get("description") or "")
        self.type = "".join(re.findall(r"(?!null)\b\w+", str(self.schema.get("type", "")))[:1])
        self.is_numeric = self.type in ("integer", "number")
        listed = self.schema.get("enum")
        self.choices = [one for one in listed if one is not None] if type(listed) is list else []
        self.name_terms = frozenset(terms(self.label) or words(self.label))
        self.terms = with_synonyms(self.name_terms.union(terms(self.description)))
        options = re.findall(r"\w+(?:, \w+)+,? or \w+", self.description)
        self.examples = set(terms(" ".join(_EXAMPLES.findall(self.description) + options)))
        self.counts = self.is_numeric and not word_set("quantity").isdisjoint(words(self.label))
        self.kind = "choice" if self.choices else self._kind()
        # The preposition that marks its value: from, to, over or under.
        last = re.findall(r"\b(from|to)(?: at)?\W*$", self.description.lower())
        self.role = _listed_under("parameter_roles", words(self.label)) or "".join(last)

    def _kind(self) -> str:
        """What it holds, such as a date or a person, or "" if nothing says."""
        named, described = words(self.label), words(self.description)[:4]
        kind = _listed_under("parameter_kinds", named[-1:])
        if self.is_numeric:
            counts = "number of" in " ".join(described)
            return kind if kind in ("identifier", "month", "year") and not counts else ""
        hints = [*described, str(self.schema.get("format")), *named * (named[-1:] == ["name"])]
        hinted = _listed_under("parameter_kinds", hints)
        kind = kind or ("" if hinted in ("identifier", "class", *_TEXT_KINDS) else hinted)
        return "boolean" if self.type == "boolean" else kind


def parameters_of(schema: Json, root: Json) -> Iterator[Parameter]:
    properties, required = schema.get("properties"), schema.get("required")
    for name, given in properties.items() if isinstance(properties, dict) else ():
        yield Parameter(name, given, root, isinstance(required, list) and name in required)


class Signature:
    def __init__(self, tool: Tool) -> None:
        self.tool, self.name, self.name_words = tool, tool.name, words(tool.name)
        self.summary = _PREAMBLE.sub("", "".join(sentences(tool.description)[:1]))
        self.words = frozenset(self.name_words + words(self.summary))
        self.parameters = tuple(parameters_of(tool.parameters, tool.parameters))
        self.required = [one for one in self.parameters if one.required]
        self.labels = frozenset(term for one in self.parameters for term in one.name_terms)
        about_person = _listed_under("parameter_kinds", words(self.summary)[:8]) == "person"
        for one in self.parameters:
            one.kind = one.kind or "person" * (one.label == "name" and about_person)
        self._read_verbs(self.name_words, [*words(self.summary), "", "", ""])
        self._read_topics()
        self.text_parameter = self._text_parameter()
        takes_query = self.text_parameter is not None and self.text_parameter.kind == "query"
        self.searches = takes_query and not self.changes
        # Whether it returns what is known of one named thing, as get_employee(name) does.
        key = "".join(one.label for one in self.required).removesuffix(" name")
        is_keyed = key in ("name", "title") or self.name_terms == {stem(key)} or self.searches
        self.is_record = is_keyed and not (self.changes or self.is_document or self.measures)

    def _read_verbs(self, named: list[str], described: list[str]) -> None:
        """Whether it may change something, and the words that can give the order to use it."""
        first, (opening, second, third) = "".join(named[:1]), described[:3]
        self.verb = verb = opening if opening in VERBS else re.sub(r"(?<!s)s$", "", opening)
        self.relays = bool(_RELAYS & {verb, first})
        also = re.findall(r"\b(?:and|then) (\w+) (?:it|them|the|an?)\b", self.summary.lower())
        writes = (VERBS - _READS - {"order"}) & {*also, verb} and (verb, second) != ("add", "up")
        writes = writes or (verb == "give" and (first in VERBS - _READS or "to" in described))
        if self.relays or writes or first == "return" or named[:2] in _CHECKING:
            self.changes = True
        elif _READS & {verb, first} or (verb, second) == ("add", "up"):
            self.changes = False
        else:  # A verb that no list holds is taken to change something. A lone noun is a figure.
            acts_on = (second in ARTICLES | {"one", "all"} and verb != "price") or verb == "order"
            acts_on = acts_on and verb not in word_set("question") | {"whether"}
            self.changes = acts_on or not (VERBS - _READS).isdisjoint([first] if opening else named)
        own = {verb, third if second == "or" else ""}
        is_verb = first in VERBS | _RELAYS | {"define"} or not opening
        own.add(first * (is_verb or (self.changes and (len(named) == 1 or first not in described))))
        if len(named) == 2 and first in ("issue", "process", "make", "send", "place"):
            own |= VERBS & {named[1]}
        groups = [set(entry.split()) for entry in entries("tables", "same_action")]
        self.verbs = frozenset(own.union(*(group for group in groups if group & own)) - {""})
        self.creates = bool(word_set("create") & self.verbs)
        # Whether its number is a difference, as in "by 2", and not a new value.
        said = {verb, *named, *(word for one in self.parameters for word in words(one.label))}
        by = self.changes and "by" in said | self.words
        self.is_relative = by or bool(word_set("relative") & said)

    def _read_topics(self) -> None:
        description, named = self.tool.description, self.name_words
        # A change answers only to what it is said to do, not to all that its description mentions.
        narrow = self.changes and not self.relays
        about = re.split(r" and |[,:;(]", self.summary)[0] if narrow else description
        own = map(stem, named + words(_RULED_OUT.sub("", about).replace(" is up", " is online")))
        self.terms = with_synonyms(own) if self.changes else asked_as(own)
        self.name_terms = frozenset(terms(self.name)) - _LOOK_TERMS
        labels = with_synonyms(() if self.changes else self.labels) - with_synonyms(self.name_terms)
        self.topics = self.terms - labels - _LOOK_TERMS
        self.examples = frozenset(terms(" ".join(_EXAMPLES.findall(description))))
        measures = word_set("measure") & {*named[:1], *set(named) - {"count"}}
        self.measures = frozenset(map(stem, measures))
        # Whether it returns a text, in which the rest of a question can be looked for.
        keyed = self.changes or any(one.kind in ("path", "identifier") for one in self.required)
        documents = set(map(stem, word_set("document"))) & set(map(stem, self.words))
        self.is_document = bool(documents) and not keyed

    def _text_parameter(self) -> Parameter | None:
        """The parameter that takes the user's own words, if there is one."""
        labels = ["title"] * bool(self.verbs & {"create", "remind"})
        labels += ["code"] * ("run" in self.verbs)
        texts = [one for one in self.parameters if one.kind in _TEXT_KINDS and not one.is_list]
        texts = texts or [one for one in self.parameters if one.label in labels]
        return min(texts, key=lambda one: not one.required, default=None)

    def idioms_in(self, clause: Clause) -> list[str]:
        """The words of a turn of phrase that asks for it, as "how much is" does for a price."""
        listed = table("tables", "idioms").items()
        own = (idiom for word, idiom in listed if stem(word) in self.terms)
        return " ".join(said for idiom in own for said in re.findall(idiom, clause.plain)).split()

    def is_subject_of(self, clause: Clause) -> bool:
        """Whether a clause has every word of its name, or of the start of its description."""
        opening = set(terms(re.split(r"[:,(]| by ", self.summary)[0])) - _LOOK_TERMS - self.labels
        return any(subject and subject <= clause.terms for subject in (self.name_terms, opening))


def signature_of(tool: Tool) -> Signature:
    return _cached(tool.name, tool.description, json.dumps(tool.parameters), tool.strict)


@lru_cache(maxsize=256)
def _cached(name: str, description: str, parameters: str, strict: bool) -> Signature:
    return Signature(Tool(name, description, json.loads(parameters), strict))
