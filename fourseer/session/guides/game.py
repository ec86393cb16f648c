"""The guide for a game: it advises, or else plays, coaches and reviews."""

from copy import copy, deepcopy
from dataclasses import replace
from typing import NamedTuple, Self

from fourseer.coach.match import CoachMode, Match
from fourseer.coach.remarks import Remark
from fourseer.coach.wording import Wording
from fourseer.game.board import Board, Names, Player, Rules
from fourseer.game.position import Position
from fourseer.game.record import Seating
from fourseer.mcts.advice import Advice, bare_advice
from fourseer.mcts.advisors import AdvisorSpec
from fourseer.mcts.background import BackgroundAdvisor
from fourseer.mcts.settings import Settings
from fourseer.session.commands import (
    Coaching,
    Command,
    Explain,
    Request,
    SetCoach,
    SetName,
    SetPlay,
    StepReview,
)
from fourseer.session.guides.advice import PREPARING, AdviceGuide, Advised
from fourseer.session.guides.history import GameHistory
from fourseer.session.setup import Setup
from fourseer.vision.events import Event, Settled
from fourseer.vision.reading import RED_AND_YELLOW, Colours, player_called


class Judge:
    """The coach's own full-strength engine, which is started only when it is first asked."""

    def __init__(self, spec: AdvisorSpec, rules: Rules) -> None:
        given = spec if isinstance(spec, Settings) else Settings()
        self._settings = Settings(time=given.time, threads=given.threads, seed=given.seed)
        self._rules = rules
        self._advisor: BackgroundAdvisor | None = None
        self._asked: Position | None = None

    @property
    def is_compiling(self) -> bool:
        return self._advisor is not None and not self._advisor.ready

    def verdict(self, position: Position, wait: bool) -> Advice | None:
        """The final advice, or None while it thinks. A new position cancels the last."""
        self._advisor = self._advisor or BackgroundAdvisor(self._settings, self._rules)
        if position != self._asked:
            self._asked = position
            self._advisor.think(position)
        advice = self._advisor.wait() if wait else self._advisor.latest()
        return advice if advice and advice.final else None

    def close(self) -> None:
        if self._advisor:
            self._advisor.close()


class _SetAside(NamedTuple):
    """What a new game took the place of, in case it is undone."""

    board: Board
    names: Names
    match: Match


class GameGuide:
    """Use it in a `with` block, which ends the engines' threads."""

    def __init__(self, spec: AdvisorSpec, setup: Setup) -> None:
        self._advising = AdviceGuide(spec, setup.rules, setup.side)
        self._advising.hide_hints(setup.hide_hints)
        self._judge = Judge(spec, setup.rules)
        self._match = Match(setup.coach_mode)
        self._setup = setup
        self._settled: Settled | None = None
        self._past = GameHistory(setup.rules, setup.far_seat)
        self._resumed_names: Names = {}  # from the saved game, while it lasts
        self._set_aside: list[_SetAside] = []
        self._announced: Advice | None = None
        self._assign_colours()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._judge.close()
        self._advising.__exit__()

    def consider(self, settled: Settled) -> None:
        match = self._match
        self._change_game(settled)
        self._settled, self._announced = settled, None
        self._past.consider(settled)
        self._assign_colours()
        if self._match is match:  # one that is brought back has seen this position
            match.see(settled.position, settled.new_game)
        self._update_advice()

    def conclude(self, frame: int, time: float | None, wait: bool = False) -> list[Event]:
        if wait:
            self._past.finish_reading()
        asker = self._past.walkthrough or self._match
        while (asked := asker.wants_judgement) and (verdict := self._judge.verdict(asked, wait)):
            asker.hear_judgement(verdict)
        if self._past.remark:
            return []
        if self._advises:
            return self._advising.conclude(frame, time, wait)
        if self._match.wants_move and (choice := self._advising.choice(wait)):
            self._match.hear_move(bare_advice(choice.position, choice.column, choice.seconds))
        move = self._match.move
        if move is None or move is self._announced or self._settled is None:
            return []
        self._announced = move
        return [Advised(frame, time, move, self._settled, is_own_move=True)]

    def obey(self, command: Command) -> str | None:
        level, notice = self._advising.coaching.level, None
        match command:
            case SetPlay(colour):
                self._setup = replace(self._setup, play=colour)
            case SetName(player, name):
                others = {
                    c: n for c, n in self._setup.people.items() if self._player_of(c) is not player
                }
                self._setup = replace(self._setup, people=others | ({player: name} if name else {}))
            case SetCoach(mode):
                self._match.mode = mode
            case Request.NEXT_COACH:
                modes = list(CoachMode)
                self._match.mode = modes[(modes.index(self._match.mode) + 1) % len(modes)]
                notice = f"Coach: {self._match.mode}"
            case Request.REVIEW:
                return self._past.toggle_review()
            case Request.GAMES:
                return self._past.toggle_games()
            case StepReview(moves):
                self._past.step(moves)
            case Request.HINT if self._match.mode is not CoachMode.OFF:
                self._match.ask_for_hint()
            case Request.HINT if not self.coaching.withheld:
                return "Hints come from the coach, which is off"
            case Explain() if not self._advises:
                return "Verdicts are not shown while Fourseer plays or coaches"
            case _:
                notice = self._advising.obey(command)
        if level != self._advising.coaching.level:
            for match in (self._match, *(earlier.match for earlier in self._set_aside)):
                match.reconsider()
        self._assign_colours()
        if isinstance(command, SetPlay | SetCoach) or command is Request.NEXT_COACH:
            self._match.hint_step = 0
            self._update_advice()
        return notice

    def remark(self, wording: Wording) -> Remark | None:
        if remark := self._past.remark:
            return remark
        if self._advises:
            return self._advising.remark(wording)
        return self._match.remark(wording, self._advising.coaching.level)

    @property
    def coaching(self) -> Coaching:
        coaching, match = self._advising.coaching, self._match
        return replace(
            coaching,
            withheld=coaching.withheld if self._advises else match.can_hint,
            mode=match.mode,
            seating=self.seating,
            score=match.score.tally if match.own else None,
        )

    @property
    def advice(self) -> Advice | None:
        return self._advising.advice if self._advises else self._match.move

    @property
    def owes_advice(self) -> bool:
        if remark := self._past.remark:
            return remark.kind == "thinking"
        if self._advises:
            return self._advising.owes_advice
        return bool(self._match.wants_move or self._match.wants_judgement)

    @property
    def activity(self) -> str | None:
        return PREPARING if self._judge.is_compiling else self._advising.activity

    @property
    def seating(self) -> Seating:
        own = self._match.own
        given = {self._player_of(colour): name for colour, name in self._setup.people.items()}
        people = (*self._resumed_names.items(), *given.items())
        named = {player: name for player, name in people if player and player is not own}
        return Seating(named, own, self._advising.coaching.level if own else None)

    @property
    def _advises(self) -> bool:
        return self._setup.play is None and self._match.mode is CoachMode.OFF

    @property
    def _colours(self) -> Colours:
        return self._settled.colours if self._settled else RED_AND_YELLOW

    def _player_of(self, colour: str) -> Player | None:
        """A name given with no colour is that of Fourseer's rival."""
        own = self._match.own
        return player_called(colour, self._colours) if colour else own and own.opponent

    def _change_game(self, settled: Settled) -> None:
        if settled.resumed and settled.by_hand:  # a new game was undone, perhaps before it was seen
            if self._set_aside and self._set_aside[-1].board == settled.board:
                _, self._resumed_names, match = self._set_aside.pop()
                match.mode, self._match = self._match.mode, match
        elif settled.resumed:
            saved = settled.resumed.lettered_as(settled.colours.names)
            self._resumed_names = saved.seating.people
        elif settled.new_game and self._settled:
            match = copy(self._match)
            match.score = deepcopy(match.score)
            self._set_aside.append(_SetAside(self._settled.board, self._resumed_names, match))
            self._resumed_names = {}
        elif not settled.by_hand:
            self._set_aside.clear()

    def _assign_colours(self) -> None:
        """Until both colours are on the board, the name of the missing one is only a guess."""
        play, settled = self._setup.play, self._settled
        own = player_called(play, self._colours)
        if play and settled and own is None:
            missing = [player for player in Player if not settled.board.count(player)]
            own = missing[0] if len(missing) == 1 else self._match.own or settled.first.opponent
        self._match.own = own
        self._match.coached = (
            None if own else player_called(self._advising.coaching.side, self._colours)
        )

    def _update_advice(self) -> None:
        position = self._settled.position if self._settled else None
        is_needed = self._advises or (position and position.to_move is self._match.own)
        self._advising.consider(self._settled if is_needed else None)
