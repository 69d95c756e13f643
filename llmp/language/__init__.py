"""Words: sentences, numbers, names and times."""
