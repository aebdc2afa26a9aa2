"""Code actions: quick fixes, rewriting legacy spellings and refactorings. `offer` is the entry."""
