"""A robot on a serial port."""

import errno
import time
from contextlib import suppress

import serial
from serial.tools.list_ports import comports

from fourseer.hardware.base import Fault
from fourseer.hardware.links import News, Opened

RETRY_SECONDS = 1.0
_BAUD = 115200
_LONGEST_LINE = 256
_BUSY = "is busy. Close the other program that uses it, such as Arduino's serial monitor."
_PROBLEMS = {
    errno.ENOENT: "is not there. Plug the robot in; `fourseer doctor` lists the ports.",
    errno.EACCES: "is closed to you. Run `sudo usermod -aG dialout $USER` and log in again.",
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}
_UNUSABLE = "does not open as a serial port. `fourseer doctor` lists those that do."
_LOST = "was disconnected. Check its cable: the game is kept, and the link comes back by itself."


class SerialLine:
    def __init__(self, port: str) -> None:
        self.name = port
        self._port: serial.Serial | None = None
        self._news: list[News] = []
        self._unended = b""
        self._retry_at = 0.0
        self._was_open = False

    def poll(self) -> list[News]:
        if self._port is None and time.monotonic() >= self._retry_at:
            self._open()
        if self._port:
            try:
                *lines, rest = (self._unended + self._port.read(4096)).split(b"\n")
            except OSError:
                self._fail(_LOST)
            else:
                is_noise = len(rest) > _LONGEST_LINE
                self._news += [*lines, rest] if is_noise else lines
                self._unended = b"" if is_noise else rest
        news, self._news = self._news, []
        return news

    def send(self, line: str) -> None:
        if self._port:
            try:
                self._port.write(f"{line}\n".encode())
            except OSError:
                self._fail(_LOST)

    def publish(self, subtopic: str, text: str, retain: bool = False) -> None:
        """Only the robot is on the line."""

    def close(self) -> None:
        if port := self._port:
            self._port, self._unended = None, b""
            with suppress(OSError):
                port.close()

    def _open(self) -> None:
        try:
            self._port = serial.Serial(self.name, _BAUD, timeout=0, write_timeout=1, exclusive=True)
        except Exception as error:  # termios has an error of its own
            problem = _problem(error)
            self._fail(_LOST if self._was_open and problem == _PROBLEMS[errno.ENOENT] else problem)
        else:
            self._was_open = True
            self._news.append(Opened())

    def _fail(self, problem: str) -> None:
        self.close()
        self._retry_at = time.monotonic() + RETRY_SECONDS
        self._news.append(Fault(f"The robot's port {self.name} {problem}"))


def _problem(error: Exception) -> str:
    # On Windows pyserial only quotes the error, and a busy port is called forbidden.
    if "PermissionError" in str(error):
        return _BUSY
    number = errno.ENOENT if "FileNotFoundError" in str(error) else getattr(error, "errno", 0)
    return _PROBLEMS.get(number or 0, _UNUSABLE)


def serial_ports() -> list[str]:
    """Each port's name, with what is plugged into it if the system knows."""
    return [
        port.device if port.description == "n/a" else f"{port.device} ({port.description})"
        for port in sorted(comports())
    ]
