"""A strong model writes or mends PDDL, and code checks it: repair of a problem, and new domains from words."""
