"""PDDL 3 constraints and preferences: what they mean, what is left of them, and how to do without them."""
