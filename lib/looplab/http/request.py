"""The request that `pyfetch` sends."""

from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from looplab.http.json_values import parse

DEFAULT_TIMEOUT = 180.0

Api = Literal["chat", "responses", "messages"]
ROUTES: dict[Api | None, str] = {
    "chat": "/chat/completions",
    "responses": "/responses",
    "messages": "/messages",
}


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
    def server(self) -> str:
        """The host and port, without any user name or password."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def api(self) -> Api | None:
        """Which wire format this model call uses, or None if it is not a model call."""
        if self.method != "POST":
            return None
        path = urlsplit(self.url).path.rstrip("/")
        api = next((api for api, route in ROUTES.items() if path.endswith(route)), None)
        # Chat and mail services have paths that end in /messages too.
        if api == "messages" and not path.endswith("/v1/messages"):
            return api if "anthropic-version" in self.headers else None
        return api
