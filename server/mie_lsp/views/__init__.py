"""IR and definitions as a person reads them: graphs, explanations and Markdown."""
