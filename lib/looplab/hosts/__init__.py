"""Where the library runs: a terminal, a notebook or a test. Each is a `Host`."""

from looplab.hosts.base import Bundle, Host, database_file, is_database_name
from looplab.hosts.installed import current, install, using

__all__ = ["Bundle", "Host", "current", "database_file", "install", "is_database_name", "using"]
