"""Serve llmp to agents over the Model Context Protocol."""
