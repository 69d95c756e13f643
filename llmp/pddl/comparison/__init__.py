"""Whether two problems are the same task up to renaming and order, and where they differ."""
