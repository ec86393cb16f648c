"""The page and its server. `server.serving` starts it, and gives the loop a screen."""
