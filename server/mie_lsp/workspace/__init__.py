"""Files, projects, settings and the index. The only reader of users' files."""
