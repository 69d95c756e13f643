"""Many tasks at once: where they come from, who works on them, and how they are scored."""
