"""Documents, caches and settings. The only reader of the disk."""
