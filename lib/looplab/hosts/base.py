"""What every host provides: output, questions, the network and database files."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import Any

from looplab.http import Request, Response

# MIME type to data, as in Jupyter. There is always a "text/plain".
Bundle = dict[str, Any]


class Host(ABC):
    # Whether LLM_API_KEY is a stand-in rather than the key itself.
    hides_key = True
    # Whether someone is watching, so that the practice model should pause before it replies.
    paced = False
    # Where the page is served from, if there is a page.
    origin = ""
    # Whether database files vanish with the process, and last only as copies made on commit.
    copies_databases = False

    @abstractmethod
    def show(self, bundle: Bundle) -> str:
        """Add an output, and return an id for `update`."""

    @abstractmethod
    def update(self, output_id: str, bundle: Bundle) -> None:
        """Replace an output."""

    @abstractmethod
    async def prompt(self, request: dict[str, Any]) -> Any:
        """Wait for a person's answer. `runtime.prompts` describes requests and answers."""

    async def fetch(self, request: Request) -> Response:
        from looplab.hosts import sockets  # urllib is slow to import, and a browser never needs it

        return await sockets.fetch(request)

    def can_block(self) -> bool:
        """Whether a plain function can wait for a coroutine."""
        return True

    def tab_model(self, job: dict[str, Any], silence: float) -> AsyncGenerator[Any, None] | None:
        """The events of a job for the model in the page. None where there is no page."""
        return None

    def load_database(self, name: str) -> Path:
        """The file that holds this database. It need not exist yet."""
        return database_file(Path(os.environ.get("LOOPLAB_DATA") or "looplab-data"), name)

    def notebook_cells(self) -> list[str]:
        """The source of the notebook's code cells, where that is known."""
        return []


def is_database_name(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"\w[\w .-]{0,99}", name))


def database_file(folder: Path, name: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve() / f"{name}.sqlite3"
