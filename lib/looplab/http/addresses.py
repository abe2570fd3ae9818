"""Which host names mean this computer."""

import re

_LOOPBACK = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|\[::1\]|::1")


def is_loopback(host: str) -> bool:
    return bool(_LOOPBACK.fullmatch(host))
