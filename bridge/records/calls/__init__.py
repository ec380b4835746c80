"""One record for each call: what was heard, said and decided."""
