"""The simulated board as a camera. Only its pixels and times reach the loop."""

import time
from collections.abc import Iterator
from itertools import count

from fourseer.core.frame import Frame
from fourseer.game.board import Player
from fourseer.hardware.base import Item, Source
from fourseer.session.setup import Setup


class SimulatedBoard(Source):
    name, is_live = "The simulated board", True

    def __init__(self, setup: Setup) -> None:
        from fourseer.synthetic.simulation import Simulation  # a camera needs no renderer

        self.simulation, self._is_mirrored = Simulation(setup.rules), setup.orientation.mirror

    def watch(self) -> Iterator[Item]:
        start = time.monotonic()
        for index in count():
            now = time.monotonic()
            yield Frame(self.simulation.next_frame(), index, now - start)
            time.sleep(max(now + self.simulation.FRAME_SECONDS - time.monotonic(), 0))

    def mover(self, first: Player) -> Player:
        """Whose turn it is, by the discs that were asked for and not only those that were seen."""
        return min(first, first.opponent, key=self.simulation.board.count)

    def drop(self, column: int, player: Player, by_hand: bool = True) -> bool:
        """False if the column is full."""
        board = self.simulation.board
        column = board.rules.columns - 1 - column if self._is_mirrored else column
        if has_room := column in board.open_columns():
            self.simulation.drop(column, player, by_hand)
        return has_room
