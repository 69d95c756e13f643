"""Carry a plan out: tools, the loop that calls them, replanning, and the store that survives a crash."""
