"""Reading an agent's documents and finding what answers a question."""
