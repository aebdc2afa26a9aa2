"""Parses each shape once, and fills its holes for each statement. Only `asm` imports it."""
