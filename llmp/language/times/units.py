"""Lengths of time in seconds, which is what the rules count in."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

FOREVER = 2_000_000_000
"""Later than any time, and still one of clingo's 32-bit numbers."""

LONGEST = 3650 * DAY

# Chinese has no spaces, so `\b` would find no edge between it and a digit.
OPENS = r"(?<![a-z0-9])(?<!\d[.:,/])"
CLOSES = r"(?![a-z0-9]|[.:]\d)"

Span = tuple[int, int]
