"""One photo, on its own: the board, whether it is a game, and the advice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from fourseer.assistant.agents import AgentPlan, Counsel, agent_advice
from fourseer.assistant.captions import sentences
from fourseer.assistant.coach import is_advice_due
from fourseer.assistant.setup import Setup
from fourseer.assistant.view import View
from fourseer.core.frame import Frame, Image
from fourseer.game import legality
from fourseer.game.board import Board, Player
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.vision.events import Settled
from fourseer.vision.reading import Colours, Reading, Status
from fourseer.vision.tracking.letters import player_called


@dataclass(frozen=True)
class Study:
    """`problems` are the reader's, then the rules', then the options'."""

    reading: Reading
    view: View
    problems: tuple[str, ...]


class PhotoReader:
    def __init__(self, setup: Setup, counsel: Counsel | None) -> None:
        self._setup, self._reader, self._counsel = setup, setup.reader(), counsel

    def study(self, image: Image) -> Study:
        """Advice is given only for a board that is surely read and that a game can reach."""
        setup = self._setup
        frame = self._reader.upright(Frame(image))
        reading = self._reader.read(frame)
        problems, settled, advice = (*reading.problems, *reading.warnings), None, None
        if reading.board:
            settled = _judged(reading.board, reading.colours, setup.first)
            problems += (*settled.problems, *setup.unknown_colours(reading.colours))
        if reading.status is not Status.OK:
            doubt = sentences(*reading.problems) or "Try another photo."
            return Study(
                reading,
                View(frame.image, reading, in_doubt=True, doubt=doubt, far_seat=setup.far_seat),
                problems,
            )
        if settled and settled.position and self._counsel:
            reports_the_end = settled.position.is_over and not isinstance(self._counsel, AgentPlan)
            wanted = reports_the_end or is_advice_due(settled, setup.side)
            advice = self._advise(settled.position) if wanted else None
        view = View(frame.image, reading, settled, advice, far_seat=setup.far_seat)
        return Study(reading, view, problems)

    @cached_property
    def _advise(self) -> Callable[[Position], Advice]:
        counsel = self._counsel
        if isinstance(counsel, AgentPlan):
            agent = counsel.make(self._setup.rules)
            return lambda position: agent_advice(agent, position, counsel.seconds)
        from fourseer.mcts.advisor import Advisor  # slow, and not every photo needs it

        return Advisor(counsel).advise


def _judged(board: Board, colours: Colours, first: str | None) -> Settled:
    stated = player_called(first, colours)
    if problems := legality.problems(board, colours.names, stated):
        return Settled(0, None, board, colours, stated or Player.X, None, problems=problems)
    starters = (stated,) if stated else legality.possible_starters(board)
    position = Position(board, starters[0])
    return Settled(0, None, board, colours, starters[0], position, turn_assumed=len(starters) > 1)
