"""From text to tokens and clauses. It knows nothing of tools."""
