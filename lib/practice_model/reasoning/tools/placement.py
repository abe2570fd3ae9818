"""How firmly the words around a value tie it to a parameter, or whether they rule it out."""

from ..language.clauses import Clause
from ..language.lexicon import ARTICLES, GRAMMAR, PREPOSITIONS, RESERVED, word_set
from ..language.text import terms
from ..language.units import currency_of, unit_of
from .signatures import Parameter, Signature
from .values import is_unit

# An optional parameter needs more than POSSIBLE.
POSSIBLE, SHAPED, LABELLED = 1, 2, 4
ROLES = {"from": "from", "to": "to", "into": "to", "over": "over", "above": "over"}
ROLES |= {"under": "under", "below": "under"}
_LINKS = ARTICLES | {"of", "is", "as", "to", "=", ":", "#", "named", "called", "number", "id"}
_BOUNDS = (("from", "over"), ("to", "under"))
_AT_A_PLACE = ("in", "at", "on", "near")
THINGS = frozenset(terms("device appliance item thing product ingredient title"))
_HOW_MANY = frozenset(terms("quantity qty count shares units"))
_MONEY = frozenset(terms("amount price cost total budget fee bill"))


class Placement:
    """Tokens `first` to `last`. `cue` is the preposition that governs them."""

    def __init__(self, clause: Clause, tool: Signature, places: range, listed: bool) -> None:
        first, last = places[0], places[-1]
        self.clause, self.tool, self.listed = clause, tool, listed
        self.first, self.last = first, last
        self.before, self.token, self.after = map(clause.at, (first - 1, first, last + 1))
        place, own = first - 1, tool.terms | tool.labels | ARTICLES
        while place > first - 3 and clause.at(place).term in own - PREPOSITIONS - {*ROLES}:
            place -= 1
        self.cue_place, word = place, clause.at(place).word
        self.cue = word if word in PREPOSITIONS or word in ROLES else ""

    def firmness(self, one: Parameter) -> float:
        """0 if the value cannot be this parameter's."""
        place, token = self.first - 1, self.token
        while place > self.first - 4 and self.clause.at(place).word in _LINKS:
            place -= 1
        label = self.clause.at(place)
        if label.word == one.label:
            is_shaped = token.kind not in ("word", "number")
            return 2 * LABELLED * (is_shaped or self._is_free(one, LABELLED))
        sides = [(label, 1.0), (self.clause.at(place - 1), 0.5)] if label.kind == "word" else []
        near = [(t.term, w) for t, w in [*sides, (self.after, 0.75)] if t.word not in GRAMMAR]
        near += [(term, 1) for term in terms(token.text) if token.kind == "name"]
        weight = LABELLED * sum(w for term, w in near if term in one.name_terms)
        if not weight and (token.is_value or one.required):
            weight = SHAPED * sum(w for term, w in near if term in one.terms)
        if not (self._may_follow_cue(one, weight) and self._is_free(one, weight)):
            return 0
        directed = bool(one.role) and one.role == self._role(one)
        return POSSIBLE + weight + 3 * directed + self._shape(one)

    def _role(self, one: Parameter) -> str:
        """In "50 euros in yen", the place of each unit says what "from" and "to" would."""
        if self.cue in ROLES or self.tool.changes or one.is_numeric:
            return ROLES.get(self.cue, "")
        if self.before.kind == "number":
            return "from"
        asked = self.cue == "in" or self.before.word == "many"
        return "to" if asked and one.kind not in ("date", "month", "place") else ""

    def _may_follow_cue(self, one: Parameter, weight: float) -> bool:
        tool, token, cue, role = self.tool, self.token, self.cue, ROLES.get(self.cue, "")
        amount = token.kind == "number" and not one.kind
        timed = token.kind in ("date", "time", "month")
        if cue == "between":  # The ends of a range are not two values.
            return one.is_list and "between" in tool.words
        if role in ("over", "under") or (role and one.role):
            return role == one.role or (one.required and (role, one.role) in _BOUNDS)
        if one.role in ("over", "under"):
            return bool(weight) and one.required
        if one.role and not weight and (one.kind in ("date", "month", "place") or token.word):
            undirected = one.required and token.is_value and cue in ("", "for", "on")
            return bool(self._role(one)) or undirected
        if cue == "by" and (amount or timed):
            return tool.is_relative if amount else "due" in one.terms
        if amount and tool.changes and cue in ("to", "in", "at"):
            return not tool.is_relative if cue == "to" else cue in tool.words
        if token.kind == "name" and not (weight or self.listed or self._may_be_named(one)):
            return False
        if role and timed:
            return tool.changes and role == "to"
        if role and tool.changes:
            return role in tool.words or (role == "to" and "from" not in tool.words)
        if tool.changes and cue in ("about", "near") and not weight:
            return cue in tool.words or one is tool.text_parameter
        if role == "from" and "from" not in tool.words and tool.words & {"to", "into"}:
            return False
        return not (one.kind == "person" and cue in _AT_A_PLACE)

    def _may_be_named(self, one: Parameter) -> bool:
        """A name after "by", "in" or "from" is not a thing's. A bare one may be a title."""
        if one.name_terms & THINGS or (one.label, one.kind) == ("name", ""):
            return self.cue not in (*_AT_A_PLACE, "by", "from", *["with"] * self.tool.changes)
        may_be_title = one.kind == "person" and "titl" in self.tool.labels and not self.tool.changes
        return not may_be_title or self.cue == "by" or self.after.word == "'s"

    def _is_free(self, one: Parameter, weight: float) -> bool:
        """Whether nothing marks the value as something else, as "customer 7" or "3 orders" do."""
        tool, token, before, after = self.tool, self.token, self.before, self.after
        if after.word == "'s":
            owned = self.clause.at(self.last + 2).term
            return one.kind != "class" and owned not in one.name_terms - {"nam"}
        if is_unit(token.word) and before.kind == "number":
            return one.kind in ("currency", "choice") or "unit" in one.terms or bool(one.role)
        if token.kind not in ("number", "code"):
            return self.listed or self._is_free_word(one)
        named = self.first > 1 and before.kind == "word"
        named = named and before.word not in RESERVED | tool.verbs
        counts = after.word.endswith(("s", "people")) and after.word not in GRAMMAR | {"celsius"}
        if one.kind == "identifier":
            own = one.terms.union(("number", "id"), () if " id" in one.label else tool.name_terms)
            return before.term in own if named else not counts
        if counts and tool.changes and not (after.term in one.terms or is_unit(after.word)):
            return one.counts
        is_price = currency_of(after.word) or (self.cue in ("for", "at") and not counts)
        if is_price and tool.verbs & {"buy", "sell", "add"} and one.terms & _HOW_MANY:
            return bool(one.terms & _MONEY)
        if tool.changes and "percent" in one.label and after.word != "percent":
            return False
        if token.kind == "number" and one.type and not (one.is_numeric or weight):
            return False
        if tool.changes and unit_of(after.word) and not currency_of(after.word):
            return any(map(unit_of, one.terms))
        labels = tool.labels.union(tool.name_terms if tool.changes else ())
        return bool(weight) or not (named and before.term in labels)

    def _is_free_word(self, one: Parameter) -> bool:
        """In "the door for Tom", "the door fast" and "the door with care", none is the door."""
        is_plain, earlier = self.token.kind == "word", self.clause.at(self.first - 2)
        marked = {self.before.term, self.after.term} & one.terms or not self.first
        located = one.kind == "place" and self.cue not in ("", "of")
        marked = marked or located or self.clause.source.islower()
        if is_plain and one.kind in ("person", "place") and not marked:
            return False  # One who types capitals would have given it one.
        # In "quick recipes", the first word may say anything about them.
        several = self.after.word.endswith("s") and self.clause.head in ("find", "search")
        vague = self.token.word in word_set("describing") or (several and not one.kind)
        if vague and self.after.term in self.tool.name_terms:
            return False
        owner = self.before.word == "for" and earlier.term in one.name_terms
        describes = self.before.term in self.tool.labels and earlier.word in ARTICLES
        named = any(token.term in one.name_terms for token in self.clause.tokens[1 : self.first])
        aside = named and self.cue in (*_AT_A_PLACE, "with", "by", "about")
        return not (self.tool.changes and (owner or (is_plain and (describes or aside))))

    def _shape(self, one: Parameter) -> float:
        """How far the look of a value points to a parameter."""
        token, cue, unit = self.token, self.cue, unit_of(self.after.word)
        if self.listed or token.term in one.examples:
            return LABELLED
        if token.kind == one.kind or (one.kind == "year" and not is_unit(self.after.word)):
            return SHAPED + 1
        if token.kind == "number":
            measures = [other.measures for other in map(unit_of, one.terms) if other]
            paid = currency_of(self.after.word) and one.terms & _MONEY
            noun = self.after.kind in ("word", "name") and self.after.word not in RESERVED
            counted = one.counts and noun and not is_unit(self.after.word)
            return SHAPED * bool(paid or counted or (unit and unit.measures in measures))
        if one.kind == "currency" or "unit" in one.name_terms:
            expected = one.required or one.kind or token.term in one.terms
            return SHAPED * bool(expected and is_unit(token.spelt))
        if token.kind == "name" and one.kind == "place":
            return SHAPED * (cue in ("in", "at", "near", "to", "from"))
        if token.kind in ("name", "quote") and one.label == "title" and not self.tool.changes:
            return SHAPED * (token.kind == "quote" or self.before.term in self.tool.topics)
        if token.kind == "name" and (one.kind == "person" or one.label == "name"):
            return SHAPED * (cue not in _AT_A_PLACE)
        if one.kind == "class" and token.kind == "name":
            return -POSSIBLE * (cue not in (("in", "") if one.label == "subject" else ("on",)))
        if one.kind == "class":
            return 0.5 * (cue in ("on", "for") or self.after.term in self.tool.terms)
        if token.kind == "quote" and one is self.tool.text_parameter:
            return 0.5
        return -0.5 * (token.term in self.tool.examples or one.kind == "person")
