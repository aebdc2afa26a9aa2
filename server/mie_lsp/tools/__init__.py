"""Work on whole texts that a command and an editor feature may both use."""
