"""Real PBXs on loopback, with phones to call through them. The callers are synthetic."""
