"""Teaching and calibrating a set, as the commands, the window and the page offer it."""
