"""Recognises the spellings of MLIR behind a statement's error, and gives Mie's."""
