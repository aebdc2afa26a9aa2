"""Lowering, name resolution, control flow and symbols."""
