"""A synthetic caller, and the scoring of what it hears."""
