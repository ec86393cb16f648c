"""One photo, on its own: the board, whether it is a game, and the advice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from fourseer.assistant.agents import AdvisorSpec, AgentPlan, agent_advice
from fourseer.assistant.captions import sentences
from fourseer.assistant.guides.advice import is_advice_due
from fourseer.assistant.setup import Setup
from fourseer.assistant.view import View
from fourseer.core.frame import Frame, Image
from fourseer.game.position import Position
from fourseer.mcts.advice import Advice
from fourseer.vision.problems import TERMINAL, Audience
from fourseer.vision.reading import Reading, Status


@dataclass(frozen=True)
class PhotoResult:
    """`problems` are the reader's, then the rules', then the options', in words."""

    reading: Reading
    view: View
    problems: tuple[str, ...]


class PhotoReader:
    def __init__(self, setup: Setup, spec: AdvisorSpec | None) -> None:
        self._setup, self._reader, self._spec = setup, setup.reader(), spec

    def study(self, image: Image, audience: Audience = TERMINAL) -> PhotoResult:
        """Advice is given only for a board that is surely read and that a game can reach."""
        setup = self._setup
        frame = self._reader.upright(Frame(image))
        reading = self._reader.read(frame)
        doubts = [doubt.words(audience) for doubt in reading.doubts]
        problems = (*doubts, *(problem.words(audience) for problem in reading.setup_problems))
        advice = None
        if settled := setup.judge(reading):
            unknown = (one.words(audience) for one in setup.colour_problems(reading.colours))
            problems += (*settled.problems, *unknown)
        if reading.status is not Status.OK:
            doubt = sentences(*doubts) or "Try another photo."
            view = View(frame.image, reading, in_doubt=True, doubt=doubt, far_seat=setup.far_seat)
            return PhotoResult(reading, view.turned(reading.turned), problems)
        if settled and settled.position and self._spec:
            reports_the_end = settled.position.is_over and not isinstance(self._spec, AgentPlan)
            wanted = reports_the_end or is_advice_due(settled, setup.side)
            advice = self._advise(settled.position) if wanted else None
        view = View(frame.image, reading, settled, advice, far_seat=setup.far_seat)
        return PhotoResult(reading, view.turned(reading.turned), problems)

    @cached_property
    def _advise(self) -> Callable[[Position], Advice]:
        spec = self._spec
        if isinstance(spec, AgentPlan):
            agent = spec.make(self._setup.rules)
            return lambda position: agent_advice(agent, position, spec.seconds)
        from fourseer.mcts.advisor import Advisor  # slow, and not every photo needs it

        return Advisor(spec).advise
