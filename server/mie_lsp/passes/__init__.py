"""The pass manager and its passes. A transform is one module that returns text edits."""
