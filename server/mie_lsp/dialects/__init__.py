"""Dialect files: loading them, and reading an op's tokens against its definition."""
