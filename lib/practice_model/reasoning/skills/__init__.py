"""Jobs done on material that the request supplies: summaries, labels, drafts, JSON and repairs."""
