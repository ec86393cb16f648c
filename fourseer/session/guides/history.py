"""A review or the saved games, shown in the window in place of the camera's picture."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from fourseer.coach.game_folder import GameFolder
from fourseer.coach.past_games import GameBrowser, past_games
from fourseer.coach.remarks import Remark
from fourseer.coach.review import Game
from fourseer.coach.walkthrough import Walkthrough
from fourseer.core.errors import InputError
from fourseer.game.board import Board, Rules
from fourseer.game.order import holds
from fourseer.game.record import GameRecord, load_record
from fourseer.vision.events import Settled


class GameHistory:
    """Closes when the real board changes. The toggles return a notice for the user, or None."""

    def __init__(self, rules: Rules, far_seat: bool) -> None:
        self.walkthrough: Walkthrough | None = None
        self._empty, self._far_seat = Board.empty(rules), far_seat
        self._played: GameRecord | None = None  # outlasts the clearing of the board
        self._loading: Future[GameBrowser | None] | None = None

    def consider(self, settled: Settled) -> None:
        self.walkthrough = self._loading = None
        played, now = self._played, settled.record()
        if not (settled.position and settled.board.count()):
            return
        if played is None or settled.new_game or settled.resumed:
            self._played = now
        elif not holds(played.line[-1], settled.board):
            self._played = replace(now, seen=(*played.seen, *now.seen))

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
        if self._loading:
            self._loading = None
            return None
        worker = ThreadPoolExecutor(1, "games")  # thousands of files would hold up the video
        self._loading = worker.submit(_read_saved_games)
        worker.shutdown(wait=False)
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


def _read_saved_games() -> GameBrowser | None:
    games = past_games(GameFolder())
    return GameBrowser(games) if games else None
