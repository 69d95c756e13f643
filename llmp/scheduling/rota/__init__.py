"""Rotas: who works which shift on which day."""
