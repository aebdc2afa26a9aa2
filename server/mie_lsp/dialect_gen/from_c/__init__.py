"""Importing what upstream's C registers."""
