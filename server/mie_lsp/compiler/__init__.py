"""The commands that a project names in `[compiler]`. A caller must have leave to run them."""
