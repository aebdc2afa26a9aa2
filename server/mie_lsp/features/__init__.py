"""One module or package for each editor feature. Results are plain data."""
