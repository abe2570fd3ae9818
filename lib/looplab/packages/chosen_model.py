"""An address that means whichever model is chosen when a request is sent.

A client keeps its address for life, and the learner may choose another model meanwhile.
"""

from looplab.providers import settings

BASE_URL = "https://chosen-model.invalid/v1"


def resolve(url: str) -> str:
    if url.startswith(f"{BASE_URL}/"):
        return settings.current().base_url.rstrip("/") + url.removeprefix(BASE_URL)
    return url
