"""Use Fourseer as a robot's eyes, over HTTP.

Usage: python3 examples/robot.py ADDRESS
ADDRESS is the one that Fourseer prints, with its token if it has one.
On the simulated board, `fourseer live sim --web --play red`, it drops its discs itself.
"""

import json
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

if len(sys.argv) != 2:
    sys.exit(__doc__.strip())
address = urlsplit(sys.argv[1])._replace(scheme="http", path="/api/events")
answered = None  # the position in which a disc was last asked for
with urlopen(address.geturl(), timeout=10) as stream:
    for line in stream:
        event = json.loads(line.removeprefix(b"data:")) if line.startswith(b"data:") else {}
        match event:
            case {"event": "move", "column": landed, "advised": int(asked)} if landed != asked:
                print(f"The disc landed in column {landed}, not {asked}", flush=True)
            case {"event": "take_back", "column": column}:
                print("A disc was taken out of column", column, flush=True)
            case {"event": "tampered", "message": message}:
                print(message, flush=True)
            case {"event": "state", "in_doubt": False, "hands_clear": True, "position": position}:
                advice = event["advice"]
                # A position that comes back has a new frame, so it is answered again.
                if advice and advice["final"] and position != answered:
                    answered = position
                    print("Drop a disc in column", advice["column"], flush=True)
                    if event["source"]["kind"] == "sim":
                        action = json.dumps({"action": "drop", "column": advice["column"]})
                        control = address._replace(path="/api/control").geturl()
                        urlopen(control, action.encode(), timeout=10).close()
                elif position["to_move"] is None and not position["problems"]:
                    print(event["status"]["headline"])
                    break
