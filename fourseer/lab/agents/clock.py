"""How long the built-in agents think."""

import time

# The rest is for the last step of the search, and for a busy machine.
_SHARE_USED = 0.8


def deadline_for(seconds: float, own_limit: float | None) -> float:
    """When to stop, on `time.monotonic`, given `seconds` to answer and the agent's `time=`."""
    return time.monotonic() + min(_SHARE_USED * seconds, own_limit or seconds)
