"""The `format` of an op, a type or an attribute, as directives that parse, print and describe it.

`directive.py` says what a directive does, and a new one goes in `directives.py`.
"""
