"""Comparing what two versions of a function compute."""
