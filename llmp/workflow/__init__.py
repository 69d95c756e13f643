"""Open-ended work on the user's tools: a request becomes a proven plan, and its outputs a checked answer."""
