"""From a plan to plain words."""
