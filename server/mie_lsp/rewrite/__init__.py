"""Changing IR by editing its text: the rewriter, new ops, formatting and conversion."""
