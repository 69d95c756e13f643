"""From prose to statements."""
