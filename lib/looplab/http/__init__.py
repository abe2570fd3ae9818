"""Requests, responses and network errors as plain values. No I/O."""

from looplab.http.errors import Failure, NetworkError, Timeout, network_error
from looplab.http.request import DEFAULT_TIMEOUT, Request
from looplab.http.response import Headers, HttpStatusError, Response

__all__ = [
    "DEFAULT_TIMEOUT",
    "Failure",
    "Headers",
    "HttpStatusError",
    "NetworkError",
    "Request",
    "Response",
    "Timeout",
    "network_error",
]
