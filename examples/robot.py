"""Use Fourseer as a robot's eyes: python3 examples/robot.py ADDRESS

ADDRESS is the one that Fourseer prints, with its token if it has one.
"""

import json
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

address = urlsplit(sys.argv[1])._replace(scheme="http", path="/api/events")
played = None
with urlopen(address.geturl(), timeout=10) as stream:
    for line in stream:
        event = json.loads(line.removeprefix(b"data:")) if line.startswith(b"data:") else {}
        if event.get("event") != "state" or event["in_doubt"]:
            continue
        position, advice = event["position"], event["advice"]
        if advice and advice["final"] and position["board"] != played:
            played = position["board"]
            print("Drop a disc in column", advice["column"], flush=True)
        elif position["to_move"] is None and not position["problems"]:
            print(event["status"]["headline"])
            break
