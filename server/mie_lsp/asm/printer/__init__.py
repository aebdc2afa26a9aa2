"""Prints a known op in custom or generic form. `print_op` is the entry."""
