"""Pass logs: many dumps, most of which repeat the one before."""
