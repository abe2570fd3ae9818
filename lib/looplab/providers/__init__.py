"""What differs between real providers, and keeping the learner's key safe. No I/O of its own."""

from looplab.providers.adapters import adapt
from looplab.providers.diagnosis import Explanation, explain, explain_failure, explain_typed_key
from looplab.providers.keys import STAND_IN, belongs_to, looks_like_key, with_key
from looplab.providers.normalize import (
    InvalidSetting,
    normalize_key,
    normalize_model,
    normalize_url,
    preset_for,
)
from looplab.providers.redaction import holds_key, protect, redact, redact_data
from looplab.providers.stream_redaction import StreamRedactor, redact_body

__all__ = [
    "STAND_IN",
    "Explanation",
    "InvalidSetting",
    "StreamRedactor",
    "adapt",
    "belongs_to",
    "explain",
    "explain_failure",
    "explain_typed_key",
    "holds_key",
    "looks_like_key",
    "normalize_key",
    "normalize_model",
    "normalize_url",
    "preset_for",
    "protect",
    "redact",
    "redact_body",
    "redact_data",
    "with_key",
]
