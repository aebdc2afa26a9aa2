"""One module for each editor feature. Results are plain data."""
