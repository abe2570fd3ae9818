"""An endpoint: an address, a model, a preset and a key."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

# No name under .invalid can ever be registered (RFC 6761), so these never reach a real host.
PRACTICE_HOST = "practice.invalid"
TAB_HOST = "tab.invalid"


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    preset: str = "custom"
    key: str = field(default="", repr=False)

    @property
    def is_practice(self) -> bool:
        return self.preset == "practice"


PRACTICE = Endpoint(f"https://{PRACTICE_HOST}/v1", "practice", "practice")


def is_practice(url: str) -> bool:
    return urlsplit(url).hostname == PRACTICE_HOST
