"""The errors that reach people."""


class FourseerError(Exception):
    """A job failed. The message names the cause and the remedy, and is shown as it is."""


class InputError(FourseerError, ValueError):
    """A file, move string or value that we were given cannot be used."""


class UsageError(FourseerError, ValueError):
    """The options of a call are wrong or contradict one another."""
