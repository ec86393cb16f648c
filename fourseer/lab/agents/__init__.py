"""The agents. `names.parse_agent` reads a name, and `factory.make_agent` builds its agent."""
