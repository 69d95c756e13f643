"""Activities that share people, machines and places: job shops, projects, meetings and visits."""
