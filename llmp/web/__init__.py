"""The local page: check a reading, change a plan, and run it."""
