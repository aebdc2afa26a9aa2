"""Converting ops between custom and generic form. `convert` is the entry."""
