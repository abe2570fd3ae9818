"""From a clause to a call, when a tool accounts for every word of it."""
