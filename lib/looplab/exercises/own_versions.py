"""Swaps the pieces of an "agent so far" cell between ours and the learner's own.

The page calls these with JSON. Its lesson/so-far-listing.ts describes each field.
"""

import re
import sys
import traceback

from looplab.exercises.own_code import CannotCarry, fitted, statements_of
from looplab.http.json_values import Json
from looplab.statements import needed_for

_OPENING = "# --- Your own {name}, from the exercise {exercise} ---"
_CLOSING = "# --- End of your own {name} ---"
_NOT_ABOUT_RESULTS = (NameError, ImportError, SyntaxError)


def swap(
    source: str, cells: list[str], pieces: list[Json], solutions: Json, use: dict[str, str]
) -> Json:
    """The cell with "yours" or "ours" for each exercise in `use`, and how each piece stands."""
    elsewhere = statements_of(cells)
    rows: dict[str, Json] = {}
    for piece in pieces:
        name, solution = piece["name"], solutions.get(piece["exercise"])
        row = {key: piece[key] for key in ("exercise", "name", "where", "ours", "withheld")}
        own = _own_block(source, piece)
        found = own or re.search(rf"^{re.escape(piece['ours'])}$(?!\n*[ \t]+\S)", source, re.M)
        if not found:
            if solution and (other := _other_version(source, piece)):
                rows.setdefault(name, row | other)
            continue
        if not (own or solution) and rows.get(name, {}).get("state") == "rewritten":
            rows[name]["nextExercise"] = {key: piece[key] for key in ("exercise", "where")}
            continue
        before, after = source[: found.start()], source[found.end() :]
        row["state"] = "edited" if own else "ours"
        if solution:
            try:
                if "problem" in solution:
                    raise CannotCarry(solution["problem"])
                parts = statements_of([before]), statements_of([after]), elsewhere
                row["yours"] = fitted(solution["code"], name, piece["shared"], *parts)
            except CannotCarry as problem:
                row["problem"] = str(problem)
        if own:
            row["inUse"] = own[1]
        if own and own[1] == row.get("yours"):
            row["state"] = "yours"
        choice = use.get(piece["exercise"])
        if choice == "ours":
            source, row["state"] = before + piece["ours"] + after, "ours"
            row.pop("inUse", None)
        elif choice == "yours" and "yours" in row:
            block = "\n".join([_OPENING.format(**piece), row["yours"], _CLOSING.format(**piece)])
            source, row["state"], row["inUse"] = before + block + after, "yours", row["yours"]
        rows[name] = row
    shown = [row for row in rows.values() if row["exercise"] in solutions or "inUse" in row]
    return {"source": source, "rows": shown}


def _own_block(source: str, piece: Json) -> re.Match[str] | None:
    opening, closing = (re.escape(line.format(**piece)) for line in (_OPENING, _CLOSING))
    return re.search(rf"^{opening}\n(.*?)\n{closing}$", source, re.M | re.S)


def _other_version(source: str, piece: Json) -> Json | None:
    versions = [one for one in statements_of([source]) if piece["name"] in one.binds]
    for later in piece["rewritten"] if versions else ():
        if later["digest"] == versions[-1].digest:
            return {"state": "rewritten", "rewrittenIn": later["where"]}
    return {"state": "unknown"} if versions else None


def suspects(ran: list[str], pieces: list[Json], raised: bool) -> list[Json]:
    """The learner's pieces that the last of the cells in `ran` relies on. It has just failed."""
    earlier, failed = statements_of(ran[:-1]), statements_of(ran[-1:])
    names = {name for one in failed for name in one.uses | one.changes}
    relied_on = {one.digest for one in needed_for(names, earlier + failed)}
    error = vars(sys).get("last_value") if raised else None
    inside = {
        frame.f_code.co_name
        for frame, _ in traceback.walk_tb(getattr(error, "__traceback__", None))
        if frame.f_globals.get("__name__") == "__main__"
    }
    found = []
    for piece in pieces:
        cell = next((c for c in reversed(ran) if piece["ours"] in c or _own_block(c, piece)), "")
        if not (own := _own_block(cell, piece)) or own[1] == piece["ours"]:
            continue
        theirs = [one for one in statements_of([cell]) if piece["name"] in one.binds]
        if not any(one.digest in relied_on for one in theirs):
            continue
        through = piece["name"] in inside
        if through or cell == ran[-1] or not isinstance(error, _NOT_ABOUT_RESULTS):
            row = {key: piece[key] for key in ("exercise", "name", "where", "withheld")}
            found.append(row | {"through": through})
    return [row for row in found if row["through"]] or found
