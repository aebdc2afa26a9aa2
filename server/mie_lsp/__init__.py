"""A language server for Mie. The Python modules are private; see the docs for what is public."""

__version__ = "0.2.0"
