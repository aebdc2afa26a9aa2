"""Seeded programs, sound and unsound passes over them, and the logs that these write."""
