"""The models, the worker processes that hold them, and who gets the CPU next."""
