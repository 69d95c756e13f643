"""A result as one self-contained HTML page, or as a piece of a notebook."""
