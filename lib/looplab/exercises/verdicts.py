"""How a check says that an attempt is not right yet."""

_LONGEST_SHOWN = 160


class Mistake(Exception):
    """Its message tells the learner what happened. Backticks mark code."""


class NotStarted(Mistake):
    """The code still behaves as the starter does."""


def expect(condition: object, advice: str) -> None:
    """End the check with this advice unless the condition holds."""
    if not condition:
        raise Mistake(advice)


def expect_started(condition: object, advice: str) -> None:
    """Like `expect`, for what the untouched starter gets wrong: the advice is a nudge."""
    if not condition:
        raise NotStarted(advice)


def shown(value: object) -> str:
    """A value as short code, for use in advice."""
    text = repr(value)
    return as_code(f"{text[:_LONGEST_SHOWN]}…" if len(text) > _LONGEST_SHOWN else text)


def as_code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"
