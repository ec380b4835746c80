"""Who can be reached, and when."""
