"""From a PDDL problem to a validated plan."""
