"""The advisor on a thread of its own, so that video never waits for it. Light to import."""

import threading
from typing import TYPE_CHECKING, Self

from fourseer.game.board import STANDARD, Rules
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.mcts.precompile import precompile
from fourseer.mcts.settings import Settings

if TYPE_CHECKING:
    from fourseer.mcts.advisor import Advisor


class BackgroundAdvisor:
    """Starts to compile for `rules` at once. After its final advice it thinks ahead, then idles.

    If the engine fails, `latest` and `wait` raise its error.
    """

    def __init__(self, settings: Settings | None = None, rules: Rules = STANDARD) -> None:
        self._settings = settings or Settings()
        self._changed = threading.Condition()
        self._position: Position | None = None
        self._request = 0
        self._advice: Advice | None = None
        self._failure: Exception | None = None
        self._prepared: Rules | None = None
        self._closed = False
        self._thread = threading.Thread(
            target=self._run, args=(rules,), name="fourseer-advisor", daemon=True
        )
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def ready(self) -> bool:
        """False while it compiles."""
        return self._prepared is not None

    def think(self, position: Position | None) -> None:
        """Drop any earlier work for `position`, or for None just stop. Never blocks."""
        with self._changed:
            self._position, self._advice = None if self._closed else position, None
            self._request += 1
            self._changed.notify_all()

    def latest(self) -> Advice | None:
        """The best advice so far on the position last given, and on no other."""
        if self._failure:
            raise self._failure
        return self._advice

    def wait(self) -> Advice | None:
        """The final advice; None if there is no position, or once closed."""
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self._position is None or self._failure or (self._advice and self._advice.final)
                )
            )
            return self.latest()

    def close(self) -> None:
        self._closed = True
        self.think(None)
        self._thread.join()

    def _run(self, rules: Rules) -> None:
        try:
            from fourseer.mcts.advisor import Advisor

            advisor, served = Advisor(self._settings), 0
            self._prepare(advisor, rules)
            while not self._closed:
                with self._changed:
                    while self._request == served:
                        self._changed.wait()
                    served, position = self._request, self._position
                if position and self._prepare(advisor, position.board.rules):
                    self._serve(advisor, position, served)
        except Exception as error:
            with self._changed:
                self._failure = error
                self._changed.notify_all()

    def _prepare(self, advisor: "Advisor", rules: Rules) -> bool:
        """False if closed meanwhile."""
        if rules != self._prepared:
            self._prepared = None
            if not advisor.prepare_from_cache(rules):
                precompile(self._settings, rules, lambda: self._closed)
                if self._closed:
                    return False
                advisor.prepare(rules)
            self._prepared = rules
        return True

    def _serve(self, advisor: "Advisor", position: Position, request: int) -> None:
        for advice in advisor.think(position):
            with self._changed:
                if self._request != request:
                    return
                self._advice = advice
                self._changed.notify_all()
        for _ in advisor.ponder(position):
            if self._request != request:
                return
