"""Running a flow's actions, and the visits that the shipped desk books."""
