"""Loopback servers that imitate each provider's documented quirks and errors.

The practice model decides what to say. Nothing here reads presets.json, so a preset that lacks
something is refused as it would be by the provider.
"""
