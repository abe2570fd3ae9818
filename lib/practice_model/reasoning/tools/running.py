"""Looks a call up in the messages, or asks for it. Tries again where an error says how."""

import re
from dataclasses import replace

from ..conversation import Conversation, Result
from ..language.text import is_typo
from ..schemas import conform
from ..types import Call, Json
from .signatures import Signature

_TEMPORARY = re.compile(r"try again|temporar|timed? ?out|busy|unavailable|rate.?limit", re.I)
_REFUSED = re.compile(r"not (?:allowed|permitted|approved)|denied|said no|declined|refused", re.I)
_MOST_CORRECTIONS = 2


class Waiting(Exception):
    """A step cannot go on until the calls that were asked for have results."""


class Runner:
    """`wanted` collects the calls that have no result yet, each with its reason."""

    def __init__(self, conversation: Conversation, signatures: list[Signature]) -> None:
        self._made = conversation.current.results
        self._earlier = [result for turn in conversation.earlier for result in turn.results]
        self._reading = {one.name for one in signatures if not one.changes}
        self.wanted: list[tuple[Call, str]] = []
        self.seen: list[Result] = []

    def run(
        self, tool: Signature, calls: list[Json], why: str, reuse: bool = False
    ) -> list[Result]:
        """The result of each call. `reuse` lets one from an earlier turn stand in for it."""
        if tool.tool.strict:
            calls = [conform(arguments, tool.tool.parameters)[0] for arguments in calls]
        results = [self._result(Call(tool.name, arguments), why, reuse) for arguments in calls]
        done = [result for result in results if result]
        if len(done) < len(results):
            raise Waiting
        self.seen += done
        return done

    def _result(self, call: Call, why: str, reuse: bool) -> Result | None:
        for corrections in range(_MOST_CORRECTIONS + 1):
            if not (tries := self._tries(call, reuse and bool(call.arguments))):
                break
            error = "" if _REFUSED.search(tries[-1].error) else tries[-1].error
            if corrections < _MOST_CORRECTIONS and (better := _corrected(call, error)):
                call, why = better, "the error named a value one slip away from the one sent"
            elif _TEMPORARY.search(error) and len(tries) == 1:
                why = "the error looks temporary, so it tries once more"
                break
            else:
                return tries[-1]
        self.wanted += [(call, why)] * all(call != other for other, _ in self.wanted)
        return None

    def _tries(self, call: Call, reuse: bool) -> list[Result]:
        """The results of this call. A look-up counts only if nothing was changed after it."""
        history = [one for one in self._earlier if reuse and not one.error] + self._made
        done = {id(one) for one in self._earlier + self.seen if one.call.name not in self._reading}
        changes = [n for n, one in enumerate(history) if id(one) in done]
        history = history[changes[-1] :] if changes and call.name in self._reading else history
        tries = [one for one in history if replace(one.call, id="") == call]
        return [one for one in tries if not one.error][:1] or tries


def _corrected(call: Call, error: str) -> Call | None:
    """The call with a misspelt word replaced by the one word of the error that is close to it."""
    offered = set(re.findall(r"[^\W\d][\w-]*", error[:2000]))
    for name, sent in call.arguments.items():
        typed = sent.lower() if isinstance(sent, str) and not re.search(r"\d", sent) else ""
        near = [w for w in offered if typed and (w.lower() == typed or is_typo(typed, w.lower()))]
        if len(near := [word for word in near if word not in (sent, name)]) == 1:
            return Call(call.name, call.arguments | {name: near[0]})
    return None
