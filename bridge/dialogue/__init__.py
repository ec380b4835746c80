"""What to say or do. As pure as `turns`."""
