"""Where names are defined and used, renaming them, and a document's structure."""
