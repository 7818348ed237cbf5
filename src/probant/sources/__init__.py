"""Files and texts as named sources, cut into located passages."""
