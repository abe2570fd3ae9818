"""Which host names mean this computer or its network. The page reads the same patterns."""

import json
import pkgutil
import re

_PATTERNS = json.loads(pkgutil.get_data(__name__, "addresses.json") or b"")


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(_PATTERNS["loopback"], host))


def is_local(host: str) -> bool:
    """Whether the host is this computer, or on its own network."""
    return is_loopback(host) or bool(re.fullmatch(_PATTERNS["local_network"], host))
