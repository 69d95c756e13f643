"""One module for each planner that llmp drives."""
