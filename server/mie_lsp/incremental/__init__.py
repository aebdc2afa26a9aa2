"""What to parse and check again after an edit."""
