"""Use Fourseer as a robot's eyes, in Python.

Usage: .venv/bin/python examples/robot_camera.py CAMERA COLOUR
CAMERA is a camera's number or a video, and COLOUR is the robot's, such as red.
"""

import sys
import time

import cv2

import fourseer

if len(sys.argv) != 3:
    sys.exit(__doc__.strip())
source, colour = sys.argv[1], sys.argv[2].strip().lower()
camera = cv2.VideoCapture(int(source) if source.isdigit() else source)
watcher = fourseer.Watcher()
names: dict[str, str] = {}
asked = None  # the column that a disc is on its way to, from 1
due = False  # whether this position still needs an answer

while (frame := camera.read()[1]) is not None:
    seconds = time.monotonic() if source.isdigit() else camera.get(cv2.CAP_PROP_POS_MSEC) / 1000
    for event in watcher.see(frame, seconds):
        match event.to_json():
            case {"event": "position", "colours": seen, "to_move": mover}:
                # Only a warning, since a colour that is not on the board yet is a guess.
                if seen != names and colour not in seen.values():
                    known = " and ".join(seen.values())
                    print(f"The discs seem to be {known}, not {colour}.", file=sys.stderr)
                names, due = seen, seen.get(mover) == colour
            case {"event": "move", "player": player, "column": landed} if names[player] == colour:
                if asked not in (None, landed):
                    print(f"The disc landed in column {landed}, not {asked}", flush=True)
                asked = None
            case {"event": "take_back", "column": column}:
                print("A disc was taken out of column", column, flush=True)
            case {"event": "tampered", "message": message}:
                print(message, flush=True)
            case {"event": "game_over", "winner": winner}:
                print(f"{names[winner].capitalize()} wins" if winner else "A draw")
                sys.exit()
    if due and watcher.hands_clear and not watcher.in_doubt:
        due, asked = False, fourseer.analyse(watcher.position, time=1).column + 1
        print("Drop a disc in column", asked, flush=True)
sys.exit(f"No more pictures came from {source}.")
