"""Teaching during play, for the page and the window alike: what is learned is used and kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fourseer.calibration.grading import Calibration
from fourseer.calibration.head_on import HeadOn
from fourseer.calibration.lesson import Lesson, Question
from fourseer.calibration.remembered import ProfileFolder, checked_name
from fourseer.core.errors import FourseerError
from fourseer.game.board import Board
from fourseer.session.setup import Profiles, Setup
from fourseer.session.view import View
from fourseer.vision.profile import Profile


class Teacher:
    """Its jobs take seconds: run them one at a time, off the loop. Most return words for the user.

    `use` hands new profiles to the loop.
    """

    def __init__(self, setup: Setup, data: Path, use: Callable[[Profiles], None]) -> None:
        self.profiles, self.folder = Profiles.of(setup), ProfileFolder(data)
        self.lesson: Lesson | None = None
        self._orientation, self._use = setup.orientation, use
        self._name: str | None = None  # under which the lesson is remembered
        self._saved = False  # later answers amend, so a lesson is undone in one step
        self._taught: tuple[str, ...] | None = None  # the last board's rows

    def in_use(self, view: View | None) -> Profile | None:
        return self.profiles.called(view.profile) if view else None

    def has_correction(self, view: View | None) -> bool:
        """Whether the board in view has just been put right or confirmed, and is not taught yet."""
        settled = view.settled if view else None
        if not (settled and (settled.confirmed or (settled.by_hand and settled.corrections))):
            return False
        return settled.board.rows != self._taught

    def begin(self, view: View | None) -> Lesson:
        """Start a lesson whose first question is the board in view."""
        return self._begin(self.in_use(view), first=_question_about(view))

    def answer(self, board: Board, names: tuple[str, str]) -> str:
        lesson = self.lesson
        assert lesson is not None
        is_first = lesson.profile is None
        is_learned = lesson.answer(board, names)
        assert lesson.profile is not None
        if is_first:  # for --profile, which takes the turn and mirroring from it
            lesson.profile = replace(lesson.profile, orientation=self._orientation)
        self._taught = board.rows
        outcome = self._keep(lesson.profile, self._name, amend=self._saved)
        if is_learned:
            return f"Learned. {outcome}"
        return f"That board is still not read so. Check it, or teach another. {outcome}"

    def keep_correction(self, view: View | None) -> str:
        if not (view and self.has_correction(view)):
            raise FourseerError("There is no correction to keep. Fix a hole first.")
        # Doubt alone is no obstacle: it is why the board needed correcting.
        evidence = view.reading.evidence if view.reading else None
        if view.in_doubt and evidence and (evidence.hidden_odds > 0).sum() > 2:
            raise FourseerError("The board seems covered. Keep hands away, or teach it instead.")
        question = self.begin(view).questions[0]
        try:
            return self.answer(question.board, (question.colours.x.name, question.colours.o.name))
        finally:
            self.lesson = None

    def adopt(self, result: Calibration, base: Profile | None) -> str:
        """Use a calibration that added to `base`, if it is safe. Its boards can be checked next."""
        if not result.may_replace(base):
            self._begin(base or result.profile, result.head_on())
            return "Nothing has changed yet."
        outcome = self._keep(result.profile, self._own_name(base), amend=False)
        self.lesson = Lesson(result.profile, result.head_on())
        return outcome

    def remove(self, name: str) -> str:
        words = self.folder.remove(name)
        self._replace(checked_name(name), None)
        return words

    def restore(self, name: str) -> str:
        profile = self.folder.restore(name)
        self._replace(profile.name, profile)
        return f"The profile {profile.name} is as it was before."

    def _begin(
        self,
        profile: Profile | None,
        pictures: Sequence[HeadOn] = (),
        first: Question | None = None,
    ) -> Lesson:
        self.lesson = Lesson(profile, pictures, first)
        self._name, self._saved = self._own_name(profile), False
        return self.lesson

    def _own_name(self, profile: Profile | None) -> str | None:
        """The name to save `profile` under. None for a --profile file, which is never replaced."""
        return profile.name if profile in self.profiles.remembered and profile else None

    def _keep(self, profile: Profile, name: str | None, amend: bool) -> str:
        self._name = name = name or self._free_name(profile)
        self._saved = amend
        profile = replace(profile, name=name)
        # This also does the slow part of the first comparison, which the loop would wait for.
        is_picked = profile.distance_to(profile.examples[-1].flat).worst < 1
        given = profile if self.profiles.given or not is_picked else None
        self._apply(Profiles(given, (*self._others(name), profile)))
        try:
            self.folder.keep(profile, amend)
        except FourseerError as error:
            return f"It is in use now, but will be forgotten. {error}"
        self._saved = True
        return f"It is in use now, and is remembered as {name}."

    def _free_name(self, profile: Profile) -> str:
        return self.folder.free_name(profile, [one.name for one in self.profiles.remembered])

    def _replace(self, name: str, profile: Profile | None) -> None:
        given, self.lesson, self._taught = self.profiles.given, None, None
        if profile:
            profile.distance_to(profile.examples[0].flat)  # so that the loop need not wait
            if given and profile.rules != given.rules:
                profile = None
        if self._own_name(given) == name:
            given = profile
        self._apply(Profiles(given, (*self._others(name), *([profile] if profile else []))))

    def _others(self, name: str) -> list[Profile]:
        return [one for one in self.profiles.remembered if one.name != name]

    def _apply(self, profiles: Profiles) -> None:
        if profiles != self.profiles:
            self.profiles = profiles
            self._use(profiles)


def _question_about(view: View | None) -> Question:
    reading = view.reading if view and not view.fault else None
    if not (view and reading and reading.grid and reading.evidence and reading.board):
        raise FourseerError("No board is in view. Point the camera at it, and try again.")
    seen = replace(HeadOn.of(view.image, reading.grid), flat=reading.evidence.flat)
    if view.unsure:  # with any corrections
        board, colours = view.unsure.board, view.unsure.colours
    elif view.settled and (view.settled.by_hand or not view.in_doubt):
        board, colours = view.settled.board, view.settled.colours
    else:
        board, colours = reading.board, reading.colours
    return Question(seen, board, colours, reading.confidence, reading.doubtful)
