"""Benchmarks of an installed mie-lsp. Run them with `python -m benchmarks`."""
