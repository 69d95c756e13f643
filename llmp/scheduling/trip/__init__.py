"""Trips: an order of cities, and the days of each stay."""
