"""Rules on the plan, such as "never" and "before", which every domain gets from its wording of facts and actions."""
