"""Seconds from a person's hand leaving the simulated board to DROP on a pseudo-terminal.

Usage: python benchmarks/robot_delay.py [LEVEL ...]
"""

import os
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
import tty

from fourseer.app import modes
from fourseer.app.run import RunOptions
from fourseer.app.simulator import SimulatedBoard
from fourseer.game.board import Player
from fourseer.mcts.settings import Level, Settings
from fourseer.session.setup import Preferences, Setup
from fourseer.synthetic.simulation import Pictures

MOVES = 8


class Quiet:
    announce = inform = staticmethod(lambda news: None)


def delays(level):
    setup = Setup(preferences=Preferences(play="red"))
    board, rng, found = SimulatedBoard(setup), random.Random(1), []
    simulation, (far, near) = board.simulation, os.openpty()
    tty.setraw(near)

    def robot():
        for line in os.fdopen(far, "rb", 0):
            if line.startswith(b"PING"):
                os.write(far, b"READY\n")
            elif line.startswith(b"DROP"):
                if simulation.board.count():
                    found.append(time.monotonic() - hand_shown_at - simulation.FRAME_SECONDS)
                if len(found) == MOVES:
                    return os.kill(os.getpid(), signal.SIGINT)
                os.write(far, b"DONE\n")
                time.sleep(1.2)
                if simulation.board.winning_lines(Player.X):
                    simulation.empty()
                else:
                    simulation.drop(rng.choice(simulation.board.open_columns()), Player.O)
            elif line.startswith(b"GAME_OVER LOSS"):
                simulation.empty()
        return None

    threading.Thread(target=robot, daemon=True).start()
    modes.live(board, setup, Settings(level=level), RunOptions(robot=os.ttyname(near)), Quiet())
    return found


def with_hand(*arguments, draw=Pictures.with_hand):
    global hand_shown_at
    hand_shown_at = time.monotonic()
    return draw(*arguments)


if __name__ == "__main__":
    Pictures.with_hand = with_hand
    for level in sys.argv[1:] or Level:
        with tempfile.TemporaryDirectory() as os.environ["FOURSEER_DATA"]:
            found = delays(Level(level))
        print(f"{level:9} median {statistics.median(found):.2f} s, longest {max(found):.2f} s")
