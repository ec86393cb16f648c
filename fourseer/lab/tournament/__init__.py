"""Round robins between agents that each run in a process of their own."""
