"""Rounds: which vehicle calls where, and when."""
