"""Use Fourseer as a robot's eyes: python3 examples/robot.py ADDRESS

ADDRESS is the one that Fourseer prints, with its token if it has one.
"""

import json
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

address = urlsplit(sys.argv[1])._replace(scheme="http", path="/api/events")
with urlopen(address.geturl(), timeout=10) as stream:
    for line in stream:
        if line.startswith(b"data:"):
            event = json.loads(line.removeprefix(b"data:"))
            if event["event"] == "advice":
                print("Drop a disc in column", event["column"], flush=True)
            elif event["event"] == "game_over":
                print("The winner is", event["winner"] or "nobody")
                break
