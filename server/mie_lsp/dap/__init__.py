"""The Debug Adapter Protocol, over the interpreter."""
