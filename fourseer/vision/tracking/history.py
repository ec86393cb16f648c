"""The game behind a run of settled boards: who started, and in what order the discs fell."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from fourseer.game import legality
from fourseer.game.board import Board, Cell, Player
from fourseer.game.order import Arrivals, discs_missing, holds, moves_along, orders_between
from fourseer.game.position import Position
from fourseer.vision.discs.gravity import floating_columns
from fourseer.vision.events import Settled
from fourseer.vision.reading import Colours, sides_of

_LONGEST_TAKE_BACK = 3  # discs at once, unless most of the game still stands
# Only a correction can leave one. It names no column, whose number would depend on the seat.
_FLOATING = "a disc is floating above an empty hole, so fix the other holes of its column"


def distance(board: Board, other: Board) -> int:
    """The discs to take out and put in to turn one board into the other."""
    return discs_missing(board, other) + discs_missing(other, board)


@dataclass(frozen=True)
class History:
    """One game as far as it has been seen.

    `line` holds its legal boards, each with all the discs of the one before. `board` is the latest
    one seen, and ends the line if it is legal. Unless `first_known`, `first` is an assumption that
    the next move may overturn. `arrivals` say when each hole filled, so that the order of the moves
    can be rebuilt after a misreading. `jumbled` is the first board of the line that was not reached
    by taking turns, whatever order would lead to it.
    """

    board: Board
    line: tuple[Board, ...] = ()
    first: Player = Player.X
    first_known: bool = False
    new_game: bool = True
    arrivals: Arrivals = field(default_factory=dict)
    jumbled: Board | None = None

    @classmethod
    def begin(
        cls, board: Board, stated: Player | None = None, arrivals: Arrivals | None = None
    ) -> "History":
        """A game that starts with `board`, or is joined there.

        The `stated` starter counts only if the discs allow either.
        """
        arrivals = arrivals or {}
        starters = _starters(board, arrivals)
        if not starters:
            return cls(board, (), stated or Player.X, arrivals=arrivals)
        first = stated if stated and stated in starters else starters[0]
        known = len(starters) == 1 or stated is not None
        line = _extended((), board, first, arrivals)
        jumbled = board if _defies_turns((), board, first, arrivals) else None
        return cls(board, line, first, known, True, arrivals, jumbled)

    @property
    def legal(self) -> bool:
        return bool(self.line) and self.line[-1] == self.board

    @property
    def end(self) -> Board:
        """The last legal board, or the latest if there has been none."""
        return self.line[-1] if self.line else self.board

    @cached_property
    def position(self) -> Position | None:
        if not self.legal:
            return None
        return Position(self.board, self.first, self.moves)

    @cached_property
    def moves(self) -> tuple[int, ...] | None:
        """The columns played along the line; None unless their order is known."""
        return moves_along(self.line, self.first) if self.line and not self.jumbled else None

    def settled(self, frame: int, time: float | None, colours: Colours) -> Settled:
        """The event that announces this history's board, for a photo as for a game."""
        known = self.first if self.first_known else None
        problems = () if self.legal else legality.problems(self.board, colours.names, known)
        if floating_columns(sides_of(self.board) != 0).any():
            problems = (_FLOATING,)
        return Settled(
            frame,
            time,
            self.board,
            colours,
            self.first,
            self.position,
            turn_assumed=self.legal and not known and self.board.count() % 2 == 0,
            problems=problems,
            line=self.line,
            line_moves=self.moves,
            new_game=self.new_game,
        )

    def then(
        self,
        board: Board,
        stated: Player | None = None,
        arrivals: Arrivals | None = None,
        by_hand: bool = False,
    ) -> "History":
        """The history once `board` has settled, or has been set `by_hand`."""
        if self.legal and board == self.board:
            return replace(self, new_game=False)
        past = self.facing(board)
        news = {cell: span for cell, span in (arrivals or {}).items() if not past.board[cell]}
        if past is not self:  # the times are those of holes, which have now changed places
            news = {}
        arrivals = {cell: span for cell, span in past.arrivals.items() if board[cell]} | news
        foul = replace(past, board=board, new_game=False, arrivals=arrivals)
        if not past._carries_on_to(board):
            watched = not (past.line and past.line[-1].count())
            fresh = History.begin(board, stated, arrivals if watched else None)
            return fresh if fresh.legal else foul
        kept = tuple(earlier for earlier in past.line if holds(board, earlier))
        found_late = any(_may_precede(span, past.arrivals) for span in news.values())
        if found_late:
            sound = takewhile(lambda earlier: _came_first(earlier, arrivals), kept)
            kept = tuple(earlier for earlier in sound if earlier.count())
        # If no earlier board stands, the discs that told who started may have been misread.
        starters = legality.possible_starters(board) if kept else _starters(board, arrivals)
        if past.first_known and (kept or past.first in starters):
            starters = tuple(player for player in starters if player is past.first)
        if not starters:
            return replace(foul, line=past._line_with_win(board))
        first = past.first if past.first in starters else starters[0]
        # After a foul that was left standing, the count no longer says whose turn they think it is.
        played_on = not past.legal and holds(board, past.board)
        known = not played_on and (past.first_known or len(starters) == 1)
        jumbled = past.jumbled if past.jumbled in kept else None
        # A disc that was there all along explains a foul away. One that is played later does not.
        fouled = played_on and past.line and not (by_hand or found_late)
        if not jumbled and (fouled or _defies_turns(kept, board, first, arrivals)):
            jumbled = board
        line = _extended(kept, board, first, None if jumbled is board else arrivals)
        return History(board, line, first, known, False, arrivals, jumbled)

    def facing(self, board: Board) -> "History":
        """This history, mirrored if that explains `board` better: the board was turned round."""
        end = self.end
        if holds(board, end) or distance(end.mirrored(), board) >= distance(end, board):
            return self
        line = tuple(earlier.mirrored() for earlier in self.line)
        far = self.board.rules.columns - 1
        arrivals = {Cell(row, far - column): span for (row, column), span in self.arrivals.items()}
        board, jumbled = self.board.mirrored(), self.jumbled and self.jumbled.mirrored()
        return replace(self, board=board, line=line, arrivals=arrivals, jumbled=jumbled)

    def flipped(self) -> "History | None":
        """With the other colour as the starter; None if no such game reaches the board."""
        first = self.first.opponent
        if first not in legality.possible_starters(self.board):
            return None
        kept = tuple(earlier for earlier in self.line if holds(self.board, earlier))
        line = _extended(kept, self.board, first, None)
        return replace(self, line=line, first=first, first_known=True, new_game=False)

    def relettered(self) -> "History":
        line = tuple(earlier.relettered() for earlier in self.line)
        board, jumbled = self.board.relettered(), self.jumbled and self.jumbled.relettered()
        return replace(self, board=board, line=line, first=self.first.opponent, jumbled=jumbled)

    def _carries_on_to(self, board: Board) -> bool:
        """Whether `board` keeps enough of this game's discs to be the same game."""
        gone = discs_missing(self.end, board)
        kept = self.end.count() - gone
        lifted = kept == board.count() and discs_missing(self.board, board) <= _LONGEST_TAKE_BACK
        return kept > 0 and (gone <= kept or lifted)

    def _line_with_win(self, board: Board) -> tuple[Board, ...]:
        """The line, and the winning move if `board` shows it together with one stray disc."""
        if self.line and holds(board, self.end) and board.count() == self.end.count() + 2:
            position = Position(self.end, self.first)
            for after in map(position.play, position.legal_columns()):
                if after.winner and holds(board, after.board):
                    return (*self.line, after.board)
        return self.line


def _may_precede(span: tuple[float, float], arrivals: Arrivals) -> bool:
    """Whether a disc that has only now been noticed may be older than one in `arrivals`."""
    return span[0] < 0 or any(span[1] <= still_empty for still_empty, _ in arrivals.values())


def _came_first(earlier: Board, arrivals: Arrivals) -> bool:
    """Whether the discs of `earlier` can all be older than the other discs in `arrivals`."""
    newest = max((span[0] for cell, span in arrivals.items() if earlier[cell]), default=0)
    return all(span[1] > newest for cell, span in arrivals.items() if not earlier[cell])


def _defies_turns(line: tuple[Board, ...], board: Board, first: Player, arrivals: Arrivals) -> bool:
    """Whether the discs after `line` were seen to come in an order that the turns do not allow."""
    last = line[-1] if line else Board.empty(board.rules)
    return bool(arrivals) and orders_between(last, board, first, arrivals) == []


def _starters(board: Board, arrivals: Arrivals) -> tuple[Player, ...]:
    """Who can have started, given the order in which the discs were seen to come."""
    starters = legality.possible_starters(board)
    if len(starters) < 2 or not arrivals:
        return starters
    empty = Board.empty(board.rules)
    fitting = (one for one in starters if orders_between(empty, board, one, arrivals) != [])
    return tuple(fitting) or starters


def _extended(
    line: tuple[Board, ...], board: Board, first: Player, arrivals: Arrivals | None
) -> tuple[Board, ...]:
    """`line` up to `board`, with the boards between them if their order can be known."""
    last = line[-1] if line else Board.empty(board.rules)
    if line and last == board:
        return line
    orders = orders_between(last, board, first)
    if orders and len(orders) > 1 and arrivals:
        orders = orders_between(last, board, first, arrivals)
    between = []
    for cell in orders[0][:-1] if orders and len(orders) == 1 else ():
        last = last.with_cell(cell, board[cell])
        between.append(last)
    return (*line, *between, board)
