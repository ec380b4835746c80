"""Turnbridge: a phone agent that runs every model on the admin's own machine."""
