"""Tasks with time: making them sequential, and giving a plan's steps their times."""
