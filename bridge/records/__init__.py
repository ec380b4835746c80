"""What is kept after a call."""
