"""Explains common notebook errors: a missing `await`, an undefined name, `asyncio.run`."""

import gc
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import CoroutineType, FrameType, TracebackType
from typing import Any

from looplab import exports, hosts
from looplab.hosts.notes import Note
from looplab.http import misuse_errors

_NEVER_AWAITED = r"coroutine '(.+)' was never awaited"
_HTTP_LIBRARIES = {"requests", "httpx", "aiohttp", "urllib3"}

_HOLDERS = (list, tuple, set, dict, BaseException, TracebackType, FrameType)
_MAX_REACHABLE = 10_000


@contextmanager
def watching(
    source: str, namespace: dict[str, Any], tell: Callable[[Note], None]
) -> Iterator[None]:
    """Calls `tell` with a note for each known mistake that the block makes."""
    # Held to the end, so that this cell is not blamed for dropping an earlier cell's coroutines.
    before = _unstarted(_reachable([*namespace.values(), vars(sys).get("last_value")]))
    usual = warnings.showwarning
    dropped: list[str] = []
    collecting = False

    def show_warning(message: Warning | str, *where: Any, **more: Any) -> None:
        found = re.match(_NEVER_AWAITED, str(message))
        if not found:
            usual(message, *where, **more)
        elif not collecting:  # What the collector finds may be any earlier cell's.
            dropped.append(found[1])

    def on_collection(phase: str, _: object) -> None:
        nonlocal collecting
        collecting = phase == "start"

    gc.callbacks.append(on_collection)
    warnings.filterwarnings("always", _NEVER_AWAITED, RuntimeWarning)
    warnings.showwarning = show_warning
    try:
        yield
    except Exception as error:
        if found := _explain(error, source):
            tell(found)
        elif dropped:
            tell(_forgot_await(dropped[0]))
        raise
    else:
        left = [each.__qualname__ for each in _unstarted(namespace.values()) - before]
        if names := dropped or left:
            tell(_forgot_await(names[0]))
    finally:
        # From here on, Python's own warning would appear under whichever cell runs next.
        warnings.filterwarnings("ignore", _NEVER_AWAITED, RuntimeWarning)
        before.clear()
        gc.callbacks.remove(on_collection)
        if warnings.showwarning is show_warning:
            warnings.showwarning = usual


def _explain(error: BaseException, source: str) -> Note | None:
    """The note for an error that a cell with this source ended in, if it is a known one."""
    words = str(error)
    if isinstance(error, NameError) and error.name:
        return _unknown_name(error.name, source)
    if isinstance(error, SyntaxError) and "outside async function" in words:
        return Note(
            "This function needs async",
            "`await` only works inside a function that starts with `async def`. "
            "Add `async` before its `def`, and put `await` before each call to it.",
        )
    if isinstance(error, TypeError | AttributeError | ValueError) and re.search(
        r"\b(coroutine|Pending)\b", words
    ):
        return _forgot_await(None)
    if isinstance(error, TypeError) and re.search("can't be (used in 'await'|awaited)", words):
        return Note(
            "This await has nothing to wait for",
            "Only a call to an `async def` function takes `await`. Either remove this `await`, "
            "or add `async` before the function's `def`.",
        )
    if isinstance(error, RuntimeError) and re.search(
        "running event loop|loop is already running|stack switching|JSPI", words
    ):
        return Note(
            "A notebook does not need asyncio.run",
            "Write `await main()` instead of `asyncio.run(main())`.",
        )
    if isinstance(error, ModuleNotFoundError) and error.name in _HTTP_LIBRARIES:
        return Note(
            f"{error.name} is not installed here",
            "This course makes its requests with `pyfetch`, so that you can see all that is sent: "
            "`from looplab import pyfetch`.",
        )
    if isinstance(error, ModuleNotFoundError) and error.name and hosts.current().origin:
        return _not_installed(error.name)
    if isinstance(error, SyntaxError) and re.match(r"\s*pip3? +install", error.text or ""):
        return Note("Write %pip here", "This is not Python. Start the line with `%pip install`.")
    return None


def _not_installed(module: str) -> Note | None:
    if "." in module or module in sys.stdlib_module_names:
        return None
    return Note(
        f"Python cannot find {module}",
        f"If it is a package, run `%pip install` with the package's name, often just `{module}`, "
        "and then this cell again. What you install lasts until Python restarts.",
    )


def _forgot_await(name: str | None) -> Note:
    if name:
        call = f"{name.rpartition('<locals>.')[2]}(...)"
        subject, fix = f"`{call}`", f"Write `await {call}`."
    else:
        subject = "A call to `pyfetch`, `.json()` or an `async def` function"
        fix = "Put `await` before the call."
    return Note(
        "An await is missing",
        f"{subject} has no `await` in front, so it has not run. What it gave back is a "
        f"coroutine: a job that is waiting to start, not its result. {fix}",
    )


def _reachable(roots: list[Any]) -> list[Any]:
    """The roots and what they hold, nearest first, through containers and errors' frames."""
    found, seen = list(roots), set()
    for value in found:
        if len(found) > _MAX_REACHABLE:
            break
        if issubclass(type(value), _HOLDERS) and id(value) not in seen:
            seen.add(id(value))
            found += gc.get_referents(value)[:_MAX_REACHABLE]
    return found


def _unstarted(values: Iterable[Any]) -> set[Any]:
    return {
        value
        for value in list(values)
        if type(value) in (CoroutineType, misuse_errors.Pending)
        and value.cr_frame is not None
        and not (value.cr_suspended or value.cr_running)
    }


def _unknown_name(name: str, source: str) -> Note | None:
    title = f"Python does not know {name} yet"
    cells = [cell.strip() for cell in hosts.current().notebook_cells()]
    here = cells.index(source.strip()) if source.strip() in cells else len(cells)
    if any(_defines(cell, name) for cell in cells[:here]):
        return Note(
            title,
            f"A cell above creates `{name}`, but it has not run to its end since Python started. "
            "After a reload or a restart the old outputs are still on the page, but the variables "
            "are gone. Run the cells above, then this one again.",
            action="run-above",
        )
    if any(_defines(cell, name) for cell in cells[here + 1 :]):
        return Note(title, f"A cell further down creates `{name}`. Run that one first.")
    if name in exports.NAMES:
        return Note(title, f"Add this line at the top of the cell: `from looplab import {name}`")
    return None


def _defines(source: str, name: str) -> bool:
    """Whether a line at the top level of the source binds the name."""
    word = rf"\b{re.escape(name)}\b"
    binders = (
        rf"(async +def|def|class) +{word}",
        rf"(from +\S+ +)?import +(\([^)]*|.*){word}",
        rf"(\w+, *)*{word}(, *\w+)* *(:[^=\n]+)?=(?!=)",
        rf"(async +)?(for +[\w, ]*{word}[\w, ]* in|with .* as +{word})",
    )
    return any(re.search(f"^{binder}", source, re.MULTILINE) for binder in binders)
