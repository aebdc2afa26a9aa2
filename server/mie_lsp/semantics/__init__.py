"""What ops compute: the named rules, and constant folding."""
