import sqlite3
from contextlib import closing, contextmanager

from looplab.exercises import exercise, expect, expect_started, shown
from looplab.exercises.expectations import expect_docstring


@contextmanager
def knowing(attempt, facts):
    """A scratch database, so that a check never touches the learner's own."""
    with closing(sqlite3.connect(":memory:")) as db, attempt.replacing(db=db):
        db.execute("CREATE TABLE facts (fact TEXT UNIQUE)")
        db.executemany("INSERT INTO facts VALUES (?)", [[fact] for fact in facts])
        db.commit()
        yield db


@exercise("recall")
def recall(attempt):
    cat, car, cake, nothing = (attempt.word() for _ in range(4))
    weak = [f"I saw a {car} on {day}." for day in ("Monday", "Tuesday", "Friday", "Sunday")]
    best, other = f"My {car} is full of {cake}.", f"My {cat.title()} sleeps."
    with knowing(attempt, [other, *weak[:2], best, *weak[2:]]):
        found = attempt.call("recall", f"Where is my {cat}?")
        expect(isinstance(found, list), f"`recall` should return a list, not {shown(found)}.")
        expect_started(len(found) < 6, "`recall` still returns every fact.")
        expect(
            all(isinstance(fact, str) for fact in found),
            f"Return only the facts, as strings, not {shown(found)}.",
        )
        expect(
            other in found,
            f"For `Where is my {cat}?` you returned {shown(found)}. That misses {shown(other)}, "
            "which shares one of its `words` with the query, and one word is enough.",
        )
        expect(
            found == [other],
            f"You returned {shown(found)}. "
            f"Only {shown(other)} shares any of its `words` with the query.",
        )
        found = attempt.call("recall", f"{cake} {car}")
        expect(
            len(found) == 3,
            f"Five facts matched, and you returned {len(found)}. Return the best three.",
        )
        expect(
            found[0] == best,
            f"You put {shown(found[0])} first, but the best match is {shown(best)}.",
        )
        expect(
            attempt.call("recall", nothing) == [],
            "No fact matched, but you did not return an empty list.",
        )
    expect_docstring(attempt.get("recall"))
    return "The agent can now find one fact among thousands, and pay for three."


@exercise("forget")
def forget(attempt):
    word = attempt.word()
    gone = [f"I like {word}.", f"{word.title()} isn't cheap."]
    kept = [f"I like {word}s{attempt.number()}.", f"I like {attempt.word()}."]
    with knowing(attempt, gone + kept) as db:
        count = attempt.call("forget", word.upper())
        left = [row[0] for row in db.execute("SELECT fact FROM facts")]
        expect_started(count is not None or len(left) < 4, "`forget` deletes nothing yet.")
        asked = f"After `forget({word.upper()!r})`,"
        for fact in gone:
            expect(fact not in left, f"{asked} {shown(fact)} is still there.")
        expect(kept[1] in left, f"{asked} {shown(kept[1])} is gone too.")
        expect(kept[0] in left, f"{asked} {shown(kept[0])} is gone too. Match only whole words.")
        expect(
            not db.in_transaction,
            "The deletions are not saved. Call `db.commit()` after them, and before you return.",
        )
        expect(count == 2, f"Two facts were deleted, but you returned {shown(count)}.")
    expect_docstring(attempt.get("forget"))
