"""The ways to reach a robot. A link never repeats a line, and comes back by itself."""

from typing import Protocol, TypeAlias

from fourseer.hardware.base import Fault


class Opened:
    """The link is up, for the first time or again."""


News: TypeAlias = bytes | Opened | Fault  # bytes are one line from the robot


class Link(Protocol):
    def poll(self) -> list[News]:
        """What has happened since the last call, without waiting."""

    def send(self, line: str) -> None:
        """Now or never."""

    def publish(self, subtopic: str, text: str, retain: bool = False) -> None:
        """News for whoever else may be listening."""

    def close(self) -> None: ...
