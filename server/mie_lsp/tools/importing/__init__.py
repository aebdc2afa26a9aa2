"""Importing what upstream's C registers. `differences` is the entry."""
