"""A review or the saved games, shown in the window in place of the camera's picture."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from fourseer.coach.past_games import GameBrowser
from fourseer.coach.remarks import Remark
from fourseer.coach.review import Game
from fourseer.coach.walkthrough import Walkthrough
from fourseer.core.errors import InputError
from fourseer.game.board import Board, Rules
from fourseer.game.record import GameRecord, load_record
from fourseer.session.events import Settled

if TYPE_CHECKING:
    from concurrent.futures import Future

# It must not block, since thousands of files would hold up the video.
GamesReader: TypeAlias = Callable[[], "Future[GameBrowser | None]"]


class GameHistory:
    """Closes when the real board changes. The toggles return a notice for the user, or None."""

    def __init__(self, rules: Rules, far_seat: bool, read_games: GamesReader | None) -> None:
        self.walkthrough: Walkthrough | None = None
        self._empty, self._far_seat, self._read_games = Board.empty(rules), far_seat, read_games
        self._played: GameRecord | None = None  # outlasts the clearing of the board
        self._loading: Future[GameBrowser | None] | None = None

    def consider(self, settled: Settled) -> None:
        self.walkthrough = self._loading = None
        self._played = next(
            (game.stored() for game in reversed(settled.games) if game.reached), None
        )

    def toggle_review(self) -> str | None:
        """Open or close the review of the saved game on show, or else of the one on the board."""
        if self.walkthrough:
            self.walkthrough = None
            return None
        try:
            record = load_record(browser.game.path) if (browser := self._browser) else self._played
        except InputError as error:
            return str(error)
        game = Game.from_record(record) if record else None
        if not (game and game.turns):
            return "There is nothing to review: no move was seen"
        self.walkthrough = Walkthrough(game, self._far_seat)
        return "The arrow keys step through the game, and R goes back"

    def toggle_games(self) -> str | None:
        self.walkthrough = None
        if self._loading or not self._read_games:
            self._loading = None
            return None
        self._loading = self._read_games()
        return "The arrow keys choose a game, R finds its deeper mistakes, and G goes back"

    def step(self, steps: int) -> None:
        if shown := self.walkthrough or self._browser:
            shown.step(steps)

    def finish_reading(self) -> None:
        if self._loading:
            self._loading.result()

    @property
    def remark(self) -> Remark | None:
        """None while the camera's picture is on show."""
        if self.walkthrough:
            return self.walkthrough.remark()
        if self._loading is None:
            return None
        if not self._loading.done():
            return Remark("thinking", "Reading the saved games", board=self._empty)
        browser, words = self._browser, "There is no saved game yet"
        return browser.remark if browser else Remark("games", words, say=words, board=self._empty)

    @property
    def _browser(self) -> GameBrowser | None:
        return self._loading.result() if self._loading and self._loading.done() else None
