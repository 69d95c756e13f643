"""Join the stages: read, check, solve, validate, explain."""
