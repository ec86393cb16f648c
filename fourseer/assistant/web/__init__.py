"""The page and its server. `server.open_page` starts it, and gives the loop a screen."""
