"""What follows a plan: keep it, revise it, ask about it. Each adds statements to its reading, solves, and compares."""
