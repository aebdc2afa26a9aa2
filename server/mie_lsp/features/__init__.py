"""One module or package for each feature, and what they share. Results are plain data."""
