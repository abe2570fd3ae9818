"""The request that `pyfetch` sends."""

from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from looplab.http.json_values import parse

DEFAULT_TIMEOUT = 180.0

Api = Literal["chat", "responses"]


@dataclass(frozen=True)
class Request:
    """Header names are lower-case. `timeout` is the longest silence allowed, in seconds.

    `options` are those of the browser's fetch. Elsewhere only {"redirect": "manual"} counts.
    """

    url: str
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    body: bytes = b""
    timeout: float = DEFAULT_TIMEOUT
    options: dict[str, Any] = field(default_factory=dict, repr=False)

    def json(self) -> Any:
        """The parsed body, or None if it is not JSON."""
        return parse(self.body)

    @property
    def api(self) -> Api | None:
        """Which wire format this model call uses, or None if it is not a model call."""
        if self.method != "POST":
            return None
        path = urlsplit(self.url).path.rstrip("/")
        if path.endswith("/chat/completions"):
            return "chat"
        return "responses" if path.endswith("/responses") else None
