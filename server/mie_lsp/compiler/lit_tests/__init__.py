"""Tests with `RUN:` and `CHECK:` lines: writing their patterns, and running them with lit."""
