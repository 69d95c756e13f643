"""Durations, clock times, days and periods as people write them, in English and Chinese."""
