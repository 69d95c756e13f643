"""Domain folders: statement forms, rules and wording."""
