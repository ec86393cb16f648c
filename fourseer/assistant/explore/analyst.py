"""One engine for all who explore. It is apart from the live game's, and lasts only while needed."""

import logging
import threading
import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from fourseer.core.errors import FourseerError
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.mcts.precompile import precompile
from fourseer.mcts.settings import Settings

if TYPE_CHECKING:
    from fourseer.mcts.advisor import Advisor

MAX_WAITING = 16
IDLE_SECONDS = 60.0  # after which the engine's memory is given back
PATIENCE_SECONDS = 3.0  # a viewer who has not asked again by then has left
_ANSWERS_KEPT = 512


class BusyError(FourseerError):
    """Too many viewers wait for the engine."""


class AdviceRequest(NamedTuple):
    """A higher `attempt` thinks about the position again, building on what was found."""

    position: Position
    attempt: int = 0


@dataclass
class _Wish:
    question: AdviceRequest
    renewed: float


class Analyst:
    """Viewers ask again and again until the advice is final, and are served in turn."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.is_compiling = False
        self._changed = threading.Condition()
        self._wishes: dict[str, _Wish] = {}  # by viewer, the longest waiting first
        self._answers: dict[AdviceRequest, Advice | FourseerError] = {}
        self._thread: threading.Thread | None = None
        self._closed = False

    def ask(self, viewer: str, question: AdviceRequest | None) -> Advice | None:
        """The best advice so far. It replaces the viewer's last question, and never waits."""
        with self._changed:
            answer = self._answers.get(question) if question else None
            wish = self._wishes.get(viewer)
            if wish and wish.question == question:
                wish.renewed = time.monotonic()
            else:
                self._wishes.pop(viewer, None)
                if question and not _is_last_word(answer):
                    self._queue(viewer, question)
            if question and isinstance(answer, FourseerError):
                del self._answers[question]  # so that it can be tried again
        if isinstance(answer, FourseerError):
            raise answer
        return answer

    def close(self) -> None:
        with self._changed:
            self._closed, thread = True, self._thread
            self._changed.notify_all()
        if thread:
            thread.join()

    def _queue(self, viewer: str, question: AdviceRequest) -> None:
        if len(self._waiting()) >= MAX_WAITING:
            raise BusyError("The engine is busy with other viewers. Try again soon.")
        self._wishes[viewer] = _Wish(question, time.monotonic())
        self._changed.notify_all()
        if not (self._thread or self._closed):
            self._thread = threading.Thread(target=self._run, name="analyst", daemon=True)
            self._thread.start()

    def _waiting(self) -> list[AdviceRequest]:
        with self._changed:
            oldest = time.monotonic() - PATIENCE_SECONDS
            self._wishes = {
                viewer: wish
                for viewer, wish in self._wishes.items()
                if wish.renewed > oldest and not _is_last_word(self._answers.get(wish.question))
            }
            return [] if self._closed else [wish.question for wish in self._wishes.values()]

    def _next(self) -> AdviceRequest | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._waiting(), IDLE_SECONDS)
            if waiting := self._waiting():
                return waiting[0]
            self._thread = None
            return None

    def _run(self) -> None:
        advisor = None
        while question := self._next():
            try:
                from fourseer.mcts.advisor import Advisor  # slow

                advisor = advisor or Advisor(self._settings)
                self._serve(advisor, question)
            except Exception as error:  # such as a lack of memory, which must not end the game
                logging.getLogger(__name__).exception("The analysis board's engine failed")
                words = f"The engine failed ({type(error).__name__}). Reload the page to try again."
                self._keep(question, FourseerError(words))

    def _serve(self, advisor: "Advisor", question: AdviceRequest) -> None:
        rules = question.position.board.rules

        def wants_no_such_board() -> bool:
            return all(one.position.board.rules != rules for one in self._waiting())

        if not advisor.prepare_from_cache(rules):
            self.is_compiling = True
            precompile(self._settings, rules, wants_no_such_board)
            self.is_compiling = False
        if question in self._waiting():
            for advice in advisor.think(question.position):
                self._keep(question, _by_score(advice))
                if question not in self._waiting():
                    return

    def _keep(self, question: AdviceRequest, answer: Advice | FourseerError) -> None:
        with self._changed:
            self._answers[question] = answer
            if len(self._answers) > _ANSWERS_KEPT:
                del self._answers[next(iter(self._answers))]


def _by_score(advice: Advice) -> Advice:
    """When all is lost the advisor plays for a trap, but here the best score is what counts."""
    return replace(advice, column=advice.line[0]) if advice.line else advice


def _is_last_word(answer: Advice | FourseerError | None) -> bool:
    return isinstance(answer, FourseerError) or (answer is not None and answer.final)
