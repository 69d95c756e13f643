"""Language models: the client, the embedded engine and its weights."""
