"""PDDL itself: syntax, model, checks, states, plans and the writer."""
