"""The command's output."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

# Messages quote paths and people's text, which must not be read as markup or broken across lines.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
errors = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


@contextmanager
def step(description: str) -> Iterator[None]:
    started = time.monotonic()
    if not console.is_terminal:
        console.print(f"{description}...")
        yield
        return
    with console.status(Text(description)):
        yield
    console.print(description, Text(f"{time.monotonic() - started:.1f} s", style="dim"))
