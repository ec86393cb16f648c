"""The process in which one agent plays. It answers each line of JSON with another."""

import json
import os
import queue
import signal
import sys
import threading
from pathlib import Path
from typing import Any, TextIO

from fourseer.core.errors import FourseerError
from fourseer.game.board import Board, Rules
from fourseer.game.position import Position
from fourseer.lab.agents.factory import make_agent
from fourseer.lab.agents.guest import IllegalAnswerError
from fourseer.lab.agents.names import parse_agent


def serve(text: str, folder: Path) -> None:
    name, (requests, replies) = parse_agent(text, folder), _private_pipes()
    while True:
        request, reply = requests.get(), dict[str, Any]()
        try:
            if "rules" in request:
                agent = None  # frees its memory first
                agent = make_agent(name, Rules(*request["rules"]), request["seed"])
            else:
                assert agent is not None
                board = Board(tuple(request["board"]), request["connect"])
                position = Position(board, moves=tuple(request["moves"]))
                reply["column"] = agent.choose(position, request["seconds"])
        except FourseerError as error:
            reply = {"error": str(error), "illegal": isinstance(error, IllegalAnswerError)}
        print(json.dumps(reply), file=replies, flush=True)


def _private_pipes() -> tuple["queue.SimpleQueue[dict[str, Any]]", TextIO]:
    """Take over standard input and output, so that what the agent reads or prints does no harm."""
    lines, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            for line in lines:
                requests.put(json.loads(line))
        finally:
            # The tournament is gone, perhaps killed: stop, even in the middle of a move.
            if sys.platform != "win32" and os.getpgrp() == os.getpid():
                os.killpg(0, signal.SIGKILL)
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    return requests, replies


if __name__ == "__main__":
    serve(sys.argv[1], Path(sys.argv[2]))
