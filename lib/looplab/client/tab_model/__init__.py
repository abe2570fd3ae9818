"""The real model that runs in the page, behind the same API as the practice model."""

from looplab.client.tab_model.jobs import explanation
from looplab.client.tab_model.routes import answer, is_tab

__all__ = ["answer", "explanation", "is_tab"]
