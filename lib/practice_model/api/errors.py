"""Refusals, in the error envelope that real APIs use."""

from practice_model.api.reply import Json


class Refusal(Exception):
    """A request that a real API would refuse. The message says what to change."""

    def __init__(
        self, message: str, param: str | None = None, code: str | None = None, status: int = 400
    ) -> None:
        super().__init__(message)
        self.param = param
        self.code = code
        self.status = status

    def error(self) -> Json:
        return {
            "message": str(self),
            "type": "invalid_request_error" if self.status < 500 else "server_error",
            "param": self.param,
            "code": self.code,
        }


def shown(text: str) -> str:
    """A value from the request, quoted and short enough for a message."""
    return repr(text if len(text) <= 70 else text[:67] + "...")


def did_you_mean(word: str, known: list[str]) -> str:
    """A sentence naming the nearest known word, or nothing."""
    from difflib import get_close_matches  # Only a refusal pays for this import.

    close = get_close_matches(word[:70].lower(), known, n=1, cutoff=0.75)
    return f" Did you mean {close[0]!r}?" if close else ""
