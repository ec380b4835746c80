"""Who has the floor. No I/O, no asyncio and no clock of its own."""
