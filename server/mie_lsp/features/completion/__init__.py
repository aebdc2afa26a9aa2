"""Help with a half-typed op. `complete` and `signature_help` are the entries."""
