"""What ops compute: the named rules, constant folding and the interpreter."""
