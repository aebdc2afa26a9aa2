"""The verifier: one module for each family of rules."""
