"""Records what a cell did, for its diagram. docs/contributors/trace.md describes the format."""

from looplab.tracing.active import capture, cell_trace, span, trace
from looplab.tracing.calls import CallRecord, start_call
from looplab.tracing.display import MIME_TYPE
from looplab.tracing.recording import Recording
from looplab.tracing.sources import hiding
from looplab.tracing.state import record_database, record_files

__all__ = [
    "MIME_TYPE",
    "CallRecord",
    "Recording",
    "capture",
    "cell_trace",
    "hiding",
    "record_database",
    "record_files",
    "span",
    "start_call",
    "trace",
]
