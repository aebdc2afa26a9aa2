"""Writing dialect files: inferred from IR, or imported from the compiler's C."""
