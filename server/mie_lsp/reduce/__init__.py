"""Cuts a file down for as long as it stays interesting."""
