"""One line under a cell that says how a download is going."""

import time

from looplab import hosts

_REFRESH_SECONDS = 0.2


class StatusLine:
    def __init__(self, text: str) -> None:
        self._host = hosts.current()
        self._id = self._host.show({"text/plain": text})
        self._shown_at = time.monotonic()

    def show(self, text: str) -> None:
        self._host.update(self._id, {"text/plain": text})
        self._shown_at = time.monotonic()

    def refresh(self, text: str) -> None:
        """Like `show`, but skipped if the line has only just changed."""
        if time.monotonic() - self._shown_at >= _REFRESH_SECONDS:
            self.show(text)


def megabytes(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 100_000 else f"{-(-size // 1000)} KB"
