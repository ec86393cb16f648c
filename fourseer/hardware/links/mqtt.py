"""A robot, and anything else that follows the game, behind an MQTT broker."""

import re
from collections import deque
from typing import Any
from urllib.parse import unquote

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from fourseer.core.errors import UsageError
from fourseer.hardware.base import Fault
from fourseer.hardware.links import News, Opened

_ADDRESS = re.compile(
    r"(?i:mqtt)://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>\[[\da-fA-F:.]+\]|(?:[\w-]{1,63}\.?\b){1,9})(?::(?P<port>[0-9]{1,5}))?"
    r"/(?P<topic>[^\x00-\x1f#+@?/$][^\x00-\x1f#+@?]{0,200}?)/*"
)
_USUAL_PORT = 1883
_KEEP_ALIVE = 5  # seconds; the broker sends the last will after one and a half of these
_MOST_WAITING = 1000


class MqttLink:
    """Commands go at quality 0 in a clean session, so neither client nor broker keeps one."""

    def __init__(self, address: str) -> None:
        parts = _ADDRESS.fullmatch(address)
        if not (parts and 0 < (port := int(parts["port"] or _USUAL_PORT)) < 2**16):
            raise UsageError(
                "Give --robot a serial port, or an address as mqtt://HOST/TOPIC or "
                "mqtt://USER:PASSWORD@HOST:PORT/TOPIC, with no # or + in the topic."
            )
        self._topic, self._broker = parts["topic"], f"The MQTT broker {parts['host']}:{port}"
        self._news: deque[News] = deque(maxlen=_MOST_WAITING)
        self._is_up = self._was_refused = False
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        if parts["user"]:
            client.username_pw_set(unquote(parts["user"]), unquote(parts["password"] or ""))
        client.will_set(f"{self._topic}/status", "offline", retain=True)
        client.on_connect, client.on_message = self._connected, self._heard
        client.on_connect_fail = lambda *_: self._unreachable()
        client.on_disconnect = lambda *_: self._disconnected()
        client.reconnect_delay_set(1, 2)
        client.connect_async(parts["host"].strip("[]"), port, _KEEP_ALIVE)
        client.loop_start()

    def poll(self) -> list[News]:
        return [self._news.popleft() for _ in range(len(self._news))]

    def send(self, line: str) -> None:
        self.publish("command", f"{line}\n")

    def publish(self, subtopic: str, text: str, retain: bool = False) -> None:
        if self._is_up:
            self._client.publish(f"{self._topic}/{subtopic}", text, retain=retain)

    def close(self) -> None:
        self.publish("status", "offline", retain=True)
        self._client.disconnect()
        self._client.loop_stop()

    def _connected(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        self._is_up, self._was_refused = not reason.is_failure, reason.is_failure
        if self._is_up:
            client.subscribe(f"{self._topic}/reply")
            self.publish("status", "online", retain=True)
            self._news.append(Opened())
        else:
            remedy = "Check the user and the password in its address."
            self._news.append(Fault(f"{self._broker} refuses Fourseer ({reason}).", remedy))

    def _heard(self, _: Client, __: Any, message: MQTTMessage) -> None:
        if not message.retain:  # an old DONE or RETRY says nothing about this request
            self._news.extend(bytes(message.payload[:1000]).splitlines())

    def _disconnected(self) -> None:
        self._is_up = False
        if not self._was_refused:
            self._unreachable()

    def _unreachable(self) -> None:
        remedy = "Check that it runs: the game is kept, and the link comes back by itself."
        self._news.append(Fault(f"{self._broker} cannot be reached.", remedy))
