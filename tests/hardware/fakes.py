"""Stand-ins for cameras, which fail in the ways that real ones are reported to."""

import concurrent.futures
import threading
import time
from copy import copy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np

from fourseer.hardware.camera import CameraError, Connection, Device

BLUE_BGR = (200, 60, 20)


def noisy(colour=BLUE_BGR, size=(64, 48), rng=np.random.default_rng(0)):  # noqa: B008
    return (np.array(colour) + rng.integers(0, 3, (size[1], size[0], 3))).astype(np.uint8)


def jpeg_of(image):
    return cv2.imencode(".jpg", image)[1].tobytes()


def padded_jpeg(image):
    """As Logitech's C270 sends it, with stray bytes before the end."""
    return jpeg_of(image)[:-2] + bytes(range(1, 65)) + b"\xff\xd9"


class ScriptedDevice(Device):
    """`state` is one of: working, unplugged, frozen, hung, silent, crashing."""

    name = "The test camera"
    opens_within = starts_within = silent_after = 0.3
    frozen_after = 0.1

    def __init__(self, state="working", picture=noisy):
        self.state, self.picture = state, picture
        self.open_connections = self.captured = 0
        self.last = picture()

    def open(self):
        if self.state == "unplugged":
            raise CameraError("The test camera is not connected.")
        self.open_connections += 1
        return _ScriptedConnection(self)


class _ScriptedConnection(Connection):
    def __init__(self, device):
        self.device = device

    def read(self):
        device = self.device
        time.sleep(0.005)
        while device.state == "hung":
            time.sleep(0.01)
        if device.state in ("unplugged", "silent"):
            raise CameraError("The test camera stopped sending pictures.")
        if device.state == "crashing":
            raise RuntimeError("rtsp://user:secret@camera")
        if device.state == "working":
            device.last = device.picture()
            device.captured += 1
        return copy(device.last)

    def close(self):
        self.device.open_connections -= 1


def fake_picamera2(model="imx708_wide", *, busy=False, loose=False, absent=False, scene=None):
    """The modules picamera2 and libcamera, as far as we use them, after picamera2 0.3.38."""
    channels = {"RGB888": [0, 1, 2], "BGR888": [2, 1, 0], "XBGR8888": [2, 1, 0, 0]}
    # libcamera found the webcam first, and picamera2 lists it last.
    ribbon = [] if absent else [{"Id": "/base/soc/i2c0mux/i2c@1/cam@1a", "Num": 1, "Model": model}]
    usb = {"Id": "/base/scb/pcie@7d500000/usb@0,0-1.3:1.0-046d", "Num": 0}
    opened = []

    class Picamera2:
        @staticmethod
        def global_camera_info():
            return [*ribbon, usb]

        def __init__(self, place=0):
            self.details = self.global_camera_info()[place]
            if busy:
                raise RuntimeError("Camera __init__ sequence did not complete.") from RuntimeError(
                    "Failed to acquire camera: Device or resource busy"
                )
            self.calls = []
            self.camera_controls = {"AfMode": (0, 2, 0)} if model.startswith("imx708") else {}
            self.camera_controls["AeEnable"] = (False, True, None)
            if "mono" not in model:
                self.camera_controls["AwbEnable"] = (False, True, None)
            self.controls = {}
            opened.append(self)

        def create_video_configuration(self, main=None, sensor=None, controls=None):
            main = {"format": "XBGR8888", "size": (1280, 720), **(main or {})}
            return {"main": main, "sensor": sensor or {}, "controls": controls or {}}

        def configure(self, configuration):
            if set(configuration["controls"]) - set(self.camera_controls):
                raise RuntimeError("Control is not advertised by libcamera")
            self.configuration = configuration
            self.calls.append("configure")

        def set_controls(self, controls):
            if set(controls) - set(self.camera_controls):
                raise RuntimeError("Control is not advertised by libcamera")
            self.controls.update(controls)

        def start(self):
            self.calls.append("start")

        def capture_array(self, name="main", wait=None):
            assert self.calls == ["configure", "start"]
            if loose:
                assert isinstance(wait, float), "this would block for ever"
                raise concurrent.futures.TimeoutError
            time.sleep(0.02)
            width, height = self.configuration[name]["size"]
            size = (width // 96 * 96, height)  # realigned
            image = noisy((0, 0, 0) if scene is not None else BLUE_BGR, size)
            if scene is not None:
                image = cv2.add(image, cv2.resize(scene, size))
            return np.ascontiguousarray(image[..., channels[self.configuration[name]["format"]]])

        def cancel_all_and_flush(self):
            self.calls.append("cancel")

        def stop(self):
            self.calls.append("stop")

        def close(self):
            self.calls.append("close")

    modes = SimpleNamespace(Manual=0, Auto=1, Continuous=2)
    return {
        "picamera2": SimpleNamespace(Picamera2=Picamera2, opened=opened),
        "libcamera": SimpleNamespace(controls=SimpleNamespace(AfModeEnum=modes)),
    }


class MjpegServer(ThreadingHTTPServer):
    """A camera on loopback. It sends `picture()`, an array or a JPEG, at `fps` while `online`."""

    daemon_threads = True

    def __init__(self, picture, fps=20, tls=None):
        super().__init__(("127.0.0.1", 0), _MjpegHandler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.picture, self.fps = picture, fps
        self.online, self.viewers, self.sent = True, 0, 0
        self.login = None
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}/video"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.online = False
        self.shutdown()
        self.server_close()


class _MjpegHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if not server.online:
            self.send_error(503)
            return
        if server.login and self.headers.get("Authorization") != server.login:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        server.viewers += 1
        due = time.monotonic()
        try:
            while server.online:
                jpeg = server.picture()
                jpeg = jpeg if isinstance(jpeg, bytes) else jpeg_of(jpeg)
                head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
                self.wfile.write(head % len(jpeg) + jpeg + b"\r\n")
                server.sent += 1
                due += 1 / server.fps
                time.sleep(max(due - time.monotonic(), 0))
        except OSError:
            pass
        finally:
            server.viewers -= 1

    def log_message(self, *arguments):
        pass


def eventually(condition, seconds=60):
    """Wait for a true value. The limit is generous: it ends a failure, and measures nothing."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.02)
    return value


def next_of(kind, items, cause=None):
    """The next item of that class and, for a fault, of that cause."""
    give_up = time.monotonic() + 30
    while not (isinstance(item := next(items), kind) and (cause is None or item.cause is cause)):
        assert time.monotonic() < give_up, item
    return item
