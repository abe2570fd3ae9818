"""An address that means whichever model is chosen when a request is sent.

A client keeps its address for life, and the learner may choose another model meanwhile.
"""

from looplab.providers import belongs_to, settings
from looplab.providers.endpoint import is_practice

BASE_URL = "https://chosen-model.invalid/v1"


def resolve(url: str) -> str:
    if url.startswith(f"{BASE_URL}/"):
        return settings.current().base_url.rstrip("/") + url.removeprefix(BASE_URL)
    return url


def is_course_model(url: str) -> bool:
    return is_practice(url) or belongs_to(url, settings.current().base_url)
