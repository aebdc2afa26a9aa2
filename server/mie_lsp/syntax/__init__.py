"""From lines of text to tokens. The only importer of tree-sitter."""
