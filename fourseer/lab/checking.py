"""Checks a student's minimax or alpha-beta against ours. Their process runs this module."""

import _thread
import signal
import sys
import threading
from pathlib import Path
from typing import NamedTuple

from fourseer.core.errors import FourseerError
from fourseer.game.board import Board, Player
from fourseer.game.position import Position
from fourseer.lab.agents.guest import guest_search, line_in
from fourseer.lab.agents.names import Code
from fourseer.lab.processes import START_SECONDS, GuestProcess, Message, serve
from fourseer.lab.puzzles import Algorithm, Solution, solve

# For code that ignores being interrupted, which is then ended from outside.
_GRACE_SECONDS = 2.0


class Comparison(NamedTuple):
    """The student's answer for one position, and ours by the `algorithm` that is nearest to it."""

    position: Position
    depth: int
    algorithm: Algorithm
    theirs: Solution
    ours: Solution

    @property
    def difference(self) -> str | None:
        """The first of score, column and nodes that differs."""
        pairs = zip(Solution._fields, self.theirs, self.ours, strict=True)
        return next((name for name, theirs, ours in pairs if theirs != ours), None)


class Checker:
    """Runs a student's search in a process of its own, and compares its answers with ours.

    The nodes may be those of either algorithm, but of the same one throughout. A function with
    "alpha" in its name must prune.
    """

    def __init__(self, code: Code, seconds: float) -> None:
        self._code, self._seconds = code, seconds
        must_prune = "alpha" in code.member.lower()
        self._algorithms = [Algorithm.ALPHABETA] if must_prune else list(Algorithm)
        self._process = GuestProcess(__name__, str(code.path), code.member)

    def load(self) -> None:
        """Run the student's file. Its imports get longer than a search does."""
        self._ask({"seconds": max(self._seconds, 10.0)}, START_SECONDS)

    def compare(self, position: Position, depth: int) -> Comparison:
        """Raises a FourseerError if the code fails, is late or returns something else."""
        board = position.board
        request = {"board": board.rows, "connect": board.connect, "first": position.first}
        request |= {"moves": position.moves, "depth": depth, "seconds": self._seconds}
        theirs = Solution(*self._ask(request, self._seconds)["solution"])
        ours = {algorithm: solve(position, depth, algorithm) for algorithm in self._algorithms}
        self._algorithms = [one for one in ours if ours[one] == theirs] or self._algorithms
        nearest = min(self._algorithms, key=lambda one: abs(ours[one].nodes - theirs.nodes))
        return Comparison(position, depth, nearest, theirs, ours[nearest])

    def smallest(self, differing: Comparison) -> Comparison:
        """Follow a difference down the tree, to a position whose children all agree."""
        position, depth = differing.position, differing.depth
        for child in map(position.play, position.legal_columns() if depth > 1 else ()):
            if not child.is_over and (found := self.compare(child, depth - 1)).difference:
                return self.smallest(found)
        return differing

    def close(self) -> None:
        self._process.close()

    def _ask(self, request: Message, seconds: float) -> Message:
        try:
            reply = self._process.ask(request, seconds + _GRACE_SECONDS)
        except TimeoutError:
            raise FourseerError(_too_slow(self._code, seconds)) from None
        except EOFError:
            raise FourseerError(
                f"{self._code} ended Python without an answer. Look for a call that exits, "
                "or for recursion with no end."
            ) from None
        if "error" in reply:
            raise FourseerError(reply["error"])
        return reply


def _too_slow(code: Code, seconds: float, where: str = "") -> str:
    return (
        f"{code} was still running{where} after {seconds:g} s. Look for a loop that never ends "
        "or a depth that never falls, or allow longer with --time."
    )


def _answer(code: Code, request: Message) -> Message:
    # Interrupting, unlike ending the process, tells which line was running.
    alarm = threading.Timer(request["seconds"], _thread.interrupt_main)
    try:
        alarm.start()
        search = guest_search(code)
        if "board" not in request:
            return {}
        moves = None if request["moves"] is None else tuple(request["moves"])
        board = Board(tuple(request["board"]), request["connect"])
        position = Position(board, Player(request["first"]), moves)
        return {"solution": search(position, request["depth"])}
    except KeyboardInterrupt as error:
        return {"error": _too_slow(code, request["seconds"], line_in(code, error))}
    except FourseerError as error:
        return {"error": str(error)}
    finally:
        alarm.cancel()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    serve(lambda request: _answer(Code(Path(sys.argv[1]), sys.argv[2]), request))
