"""Inferring a draft of a dialect file from unknown ops. `draft` is the entry."""
