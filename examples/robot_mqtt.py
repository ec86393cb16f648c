"""A robot that speaks Fourseer's protocol over MQTT. Put your motors in `drop`.

Usage: .venv/bin/python examples/robot_mqtt.py mqtt://[USER:PASSWORD@]HOST[:PORT]/TOPIC
Give the same address to `fourseer live sim --play red --robot`.
"""

import sys
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion


def drop(column):
    """Return once the arm is out of the way, or raise RuntimeError with the reason."""
    print("Dropping a disc in column", column, flush=True)


def connected(client, _, flags, reason, properties):
    if reason.is_failure:
        sys.exit(f"The broker refuses the robot ({reason}). Check the user and the password.")
    client.subscribe(f"{topic}/command")


def obey(client, _, message):
    match message.payload.decode().split():
        case ["PING"]:
            client.publish(f"{topic}/reply", "READY")
        case ["DROP", column]:
            try:
                drop(int(column))
                client.publish(f"{topic}/reply", "DONE")
            except RuntimeError as error:
                client.publish(f"{topic}/reply", f"ERROR {error}")
        case words:
            print(*words, flush=True)


if len(sys.argv) != 2:
    sys.exit(__doc__.strip())
address = urlsplit(sys.argv[1])
topic, client = address.path.strip("/"), Client(CallbackAPIVersion.VERSION2)
if address.username:
    client.username_pw_set(unquote(address.username), unquote(address.password or ""))
client.on_connect = connected
client.on_connect_fail = lambda *_: print("The broker cannot be reached yet.", file=sys.stderr)
client.on_message = obey
client.connect_async(address.hostname, address.port or 1883)
client.loop_forever(retry_first_connection=True)
