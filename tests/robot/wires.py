"""The far ends of the links: a pseudo-terminal, and a Mosquitto on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.hardware.desktop import running
from tests.hardware.fakes import eventually


class Cable:
    """`path` is a serial port while the cable is plugged in. `lines` are all that came."""

    def __init__(self, path):
        self.path, self._read, self._ends = path, b"", ()
        self.plug()

    def plug(self):
        pytest.importorskip("tty", reason="needs a pseudo-terminal")
        import tty

        self._ends = os.openpty()
        tty.setraw(self._ends[1])
        os.set_blocking(self._ends[0], False)
        self.path.symlink_to(os.ttyname(self._ends[1]))

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()

    @property
    def lines(self):
        with suppress(BlockingIOError):
            self._read += os.read(self._ends[0], 4096) if self._ends else b""
        return self._read.decode().split("\n")[:-1]

    def say(self, text):
        os.write(self._ends[0], text.encode("latin-1"))


class Broker:
    """It lets in only the user `maker`."""

    PASSWORD = "s3cret/@:#"

    def __init__(self, folder):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if not program:
            pytest.skip("needs the MQTT broker Mosquitto")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        users, settings = folder / "users", folder / "mosquitto.conf"
        subprocess.run(["mosquitto_passwd", "-c", "-b", users, "maker", self.PASSWORD], check=True)
        # Started by root, it would otherwise become a user who cannot read these files.
        settings.write_text(f"listener {self.port} 127.0.0.1\npassword_file {users}\nuser root\n")
        self._command = [program, "-c", settings]

    def address(self, password=PASSWORD):
        return f"mqtt://maker:{password}@127.0.0.1:{self.port}/home/four"

    @contextmanager
    def up(self):
        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        with running(self._command, stderr=subprocess.DEVNULL):
            eventually(listens)
            yield

    @contextmanager
    def follower(self):
        follower = Follower(self)
        try:
            yield follower
        finally:
            follower.client.disconnect()
            follower.client.loop_stop()


class Follower:
    """Hears the whole topic, and can speak as the robot."""

    def __init__(self, broker):
        self.messages, subscribed = [], []
        self.client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set("maker", broker.PASSWORD)
        client.on_message = lambda _, __, message: self.messages.append(message)
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.connect("127.0.0.1", broker.port)
        client.subscribe("home/four/#")
        client.loop_start()
        eventually(lambda: subscribed)

    def under(self, name):
        return [one.payload.decode() for one in self.messages if one.topic == f"home/four/{name}"]

    @property
    def lines(self):
        return "".join(self.under("command")).splitlines()

    def say(self, text, retain=False):
        self.client.publish("home/four/reply", text, qos=1, retain=retain).wait_for_publish(5)
