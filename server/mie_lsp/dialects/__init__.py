"""Loading and checking dialect files."""
