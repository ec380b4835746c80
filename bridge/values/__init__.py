"""Values that callers dictate: numbers, codes, dates and the like. No I/O and no clock."""
