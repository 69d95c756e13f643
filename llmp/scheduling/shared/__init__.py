"""What the kinds of schedule have in common."""
