"""What the window's keys ask of the loop."""

from dataclasses import replace

from fourseer.app.desktop import DesktopScreen
from fourseer.coach.remarks import Remark
from fourseer.hardware.base import TurnFlip, Undo
from fourseer.hardware.window import Click
from fourseer.session.commands import Controls, Explain, Request, StepReview
from tests.app.test_overlay import view_of


class Keyboard:
    closed = False

    def __init__(self, presses):
        self.presses = list(presses)

    def show(self, image):
        pass

    def poll(self, seconds):
        return self.presses


def asked(presses, view, is_live=True):
    screen = DesktopScreen(Keyboard(presses), is_live)
    screen.show(view, Controls())
    return screen.commands(0)


def test_the_coach_s_keys_leave_the_others_as_they_were():
    names = "HINT NEXT_LEVEL NEXT_COACH REVIEW GAMES NEXT_PUZZLE NEXT_CAMERA SAVE_CLIP QUIT"
    wanted = [Request[name] for name in names.split()]
    assert asked("hlkrgpcsqfu", view_of("4")) == [*wanted, TurnFlip(), Undo()]


def test_a_digit_names_a_column_from_the_seat():
    assert asked("28b", view_of("4")) == [Explain(1), Explain(None)]
    assert asked("2", view_of("4", far_seat=True)) == [Explain(5)]


def test_a_review_takes_the_arrows_from_a_replay_and_ignores_clicks():
    view = view_of("4")
    presses = ["right", Click(*view.reading.grid.centres[2, 3])]
    step, correction = asked(presses, view, is_live=False)
    assert (step, correction.row, correction.column) == (Request.STEP, 2, 3)
    review = replace(view, remark=Remark("review", "Move 1", board=view.board))
    assert asked(presses, review, is_live=False) == [StepReview(1)]
