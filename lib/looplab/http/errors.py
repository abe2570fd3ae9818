"""The errors of a request that got no complete answer."""

from typing import Literal

from looplab.http.request import Request

Failure = Literal["unreachable", "blocked", "timeout", "dropped"]


class NetworkError(OSError):
    """No complete answer came. `blocked` means that the server is there, but was unreadable."""

    def __init__(self, message: str, kind: Failure = "unreachable") -> None:
        super().__init__(message)
        self.kind = kind


class Timeout(NetworkError, TimeoutError):
    """The server was silent for too long."""


def network_error(request: Request, kind: Failure, detail: str = "") -> NetworkError:
    server = request.server
    if kind == "timeout":
        return Timeout(f"{server} sent nothing for {request.timeout:g} seconds.", kind)
    message = {
        "unreachable": f"Could not reach {server}.",
        "blocked": f"{server} is there, but sent nothing that this page may read. Either it does "
        "not allow web pages (CORS), or the connection closed early.",
        "dropped": f"The connection to {server} broke before the answer was complete.",
    }[kind]
    return NetworkError(f"{message} ({detail})" if detail else message, kind)
