"""Prints an op in custom, generic or canonical mode. `print_op` is the entry.

Each mode takes the op's `Meaning`, spells it, and reads the text back to see that it is the same.
"""
