"""Solve problems of the domain `llmp-scheduling` as constraint problems."""
