"""Any advisor on a thread of its own, so that video never waits for it. Light to import."""

import threading
from typing import Self

from fourseer.game.board import STANDARD, Rules
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.mcts.advisors import AdvisorSpec, AnyAdvisor, make_advisor, prepare_aside
from fourseer.mcts.settings import Settings


class BackgroundAdvisor:
    """Starts to prepare for `rules` at once. If it `ponders`, it thinks ahead before it idles.

    If the advisor fails, the thread ends, and `latest` and `wait` raise the error.
    """

    def __init__(
        self, spec: AdvisorSpec | None = None, rules: Rules = STANDARD, ponders: bool = True
    ) -> None:
        self.is_compiling = False
        self._spec, self._ponders = spec or Settings(), ponders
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
        """False while it loads or compiles."""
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
        if isinstance(self._spec, Settings):  # an agent cannot be interrupted, only ignored
            self._thread.join()

    def _run(self, rules: Rules) -> None:
        try:
            advisor, served = make_advisor(self._spec), 0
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

    def _prepare(self, advisor: AnyAdvisor, rules: Rules) -> bool:
        """False if it is closed meanwhile, or is given a position under other rules."""

        def on_compile() -> None:
            self.is_compiling = True

        def is_cancelled() -> bool:
            position = self._position
            return self._closed or (position is not None and position.board.rules != rules)

        if rules != self._prepared:
            self._prepared = None
            if prepare_aside(advisor, self._spec, rules, on_compile, is_cancelled):
                self._prepared = rules
            self.is_compiling = False
        return rules == self._prepared

    def _serve(self, advisor: AnyAdvisor, position: Position, request: int) -> None:
        for advice in advisor.think(position):
            with self._changed:
                if self._request != request:
                    return
                self._advice = advice
                self._changed.notify_all()
        for _ in advisor.ponder(position) if self._ponders else ():
            if self._request != request:
                return
