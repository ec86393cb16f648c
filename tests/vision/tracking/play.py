"""A game kept from settled boards alone, with no camera and no waiting."""

from fourseer.game.board import Board, Cell, Player
from fourseer.game.notation import parse_moves
from fourseer.vision.events import Settled
from fourseer.vision.reading import RED_AND_YELLOW
from fourseer.vision.tracking.game_keeper import GameKeeper, next_in_hole

X, O = Player.X, Player.O
WIN = "4455667"


def board(moves="", first=X):
    return parse_moves(moves, first=first).board


class Play:
    """With `games`, it resumes and saves as `live` does. `news` is what the last step brought."""

    def __init__(self, games=None):
        self.keeper, self.games, self.events, self.news = GameKeeper(), games, [], []
        if games:
            games.resume(self.keeper)

    def show(self, *boards, colours=RED_AND_YELLOW, relettered=False):
        for shown in boards:
            shown = shown if isinstance(shown, Board) else board(shown)
            self._hear(self.keeper.settle(shown, colours, relettered=relettered))
        return self

    def play(self, moves, start=0, first=X):
        return self.show(*(board(moves[:count], first) for count in range(start, len(moves) + 1)))

    def press(self, row, column, times=1):
        for _ in range(times):
            self._hear(self.keeper.set_hole(*next_in_hole(self.settled.board, Cell(row, column))))
        return self

    def flip(self):
        self._hear(self.keeper.flip_turn())
        return self

    def new_game(self):
        standing = self.settled.board
        self.keeper.forget()
        return self.show(standing)

    @property
    def settled(self):
        return self.keeper.settled

    @property
    def moves(self):
        return self.settled.to_json()["moves"]

    @property
    def changes(self):
        """The last step's events after its position, like "move X4"."""
        reports = [event.to_json() for event in self.news if not isinstance(event, Settled)]
        return [
            f"{one['event']} {one.get('player', '')}{one.get('column', '')}".strip()
            for one in reports
        ]

    def count(self, name):
        return sum(event.name == name for event in self.events)

    def _hear(self, events):
        if self.games:
            self.games.keep(events)
        self.events += events
        self.news = events
