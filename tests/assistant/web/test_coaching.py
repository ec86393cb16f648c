"""The page's opponent, coach, puzzles and games: over HTTP, and in Chromium."""

import json

from playwright.sync_api import expect

from fourseer.coach.puzzles import graded_set
from fourseer.game.board import Player
from fourseer.game.record import Seating
from tests.assistant.process import fourseer
from tests.assistant.table import photo
from tests.assistant.web.served import Table, served
from tests.assistant.web.test_page import (
    LISTEN_TO_SPEECH,
    UPRIGHT,
    chromium,
    keep_picture,
    press,
    says,
    visit,
)
from tests.coach.test_practice import save_game
from tests.hardware.fakes import MjpegServer, eventually


def test_the_new_routes_are_guarded_and_refuse_nonsense():
    paths = [save_game("44") for _ in range(26)]
    with served(Table(), token="secret") as client:

        def practise(**fields):
            return client.ask("/api/practice", json.dumps(fields))[0]

        def delete(name, headers=None):
            return client.open(f"/api/games/{name}", headers=headers, method="DELETE").status

        assert practise(action="play", column=1) == 409
        assert [practise(action="start", grade=grade) for grade in (0, True, "1")] == [400] * 3
        assert practise(action="start", name=["Ann"]) == practise(action="fly") == 400
        assert practise(action="start", name="x" * 1000) == 413
        assert practise(action="start", grade=1) == 200
        assert practise(action="play", column=8) == 400
        assert "answers" not in client.ask("/api/practice")[1]["puzzle"]
        assert client.ask("/api/practice", headers={})[0] == delete(paths[0].stem, {}) == 401
        assert delete(paths[0].stem, client.headers | {"Origin": "http://example.org"}) == 403
        assert [delete(paths[0].stem), delete(paths[0].stem)] == [204, 404]
        assert len(client.ask("/api/games")[1]["games"]) == 25
        assert client.control("next_puzzle") == client.control("play", value="X") == 409
        assert client.control("explain", column=8) == client.control("coach", value="x") == 400


def test_reasons_an_opponent_and_its_coach_on_a_phone():
    game = "141576"
    with (
        MjpegServer(lambda: photo(game), fps=5) as camera,
        fourseer("live", camera.url, "--port", 0, "--time", 60) as live,
        chromium(UPRIGHT) as page,
    ):
        page.add_init_script(LISTEN_TO_SPEECH)
        visit(page, live.page())
        says(page, "Red: play column 3")
        page.get_by_role("button", name="Column 2: a loss in 1").click()
        says(page, "Yellow answers in column 3")
        expect(page.locator("#board .step")).to_have_text(["1", "2"])
        keep_picture(page, "why")
        page.locator("#play").get_by_label("Yellow").click()
        page.get_by_label("Blunders").click()
        page.get_by_label("Speak").click()
        says(page, "Your move")
        press(page, "Show hint")
        says(page, "Yellow threatens to win")
        expect(page.locator("#verdicts .badge")).to_have_count(0)
        game = "1415762"
        eventually(lambda: "Take it back" in page.evaluate("said.at(-1)"), 60)
        expect(page.locator("#board .remove")).to_have_count(1)
        keep_picture(page, "blunder")


def test_puzzles_and_past_games_with_no_camera():
    save_game("14157623", Seating({Player.X: "<i>Ann"}, Player.O, "easy"))
    options = ("--no-camera", "--name", "<i>Ann", "--port", 0)
    with fourseer("practise", *options) as live, chromium(UPRIGHT) as page:
        visit(page, live.page())
        expect(page.locator("#task")).to_have_text("Red: do not let Yellow win next")
        expect(page.locator("#puzzle-name")).to_have_value("<i>Ann")
        expect(page.locator("#puzzle-start")).to_be_hidden()
        press(page, "Play column 2")
        expect(page.locator("#task")).to_have_text("Try again")
        keep_picture(page, "puzzle")
        press(page, "Play column 3")
        expect(page.locator("#task")).to_have_text("Solved")
        page.get_by_label("Which puzzles").select_option("3")
        press(page, "Start")
        puzzle = next(one for one in graded_set() if one.grade == 3)
        expect(page.locator("#puzzle-board .disc")).to_have_count(puzzle.position.board.count())
        expect(page.locator("#puzzle-start")).to_be_hidden()

        expect(page.locator("#mistakes figcaption")).to_have_text("<i>Ann: 2.0 slips a game")
        expect(page.locator("#mistakes")).to_contain_text("A slip is")
        press(page, "Yellow won on move 8")
        review = page.frame_locator("iframe")
        expect(review.locator(".step:visible h2")).to_have_text("Move 7: Red, column 2")
        keep_picture(page, "review")
        review.locator(".step:visible").get_by_text("Next").click()
        expect(review.locator(".step:visible h2")).to_have_text("Move 8: Yellow, column 3")
        size = review.locator("html").evaluate("e => [e.scrollWidth - innerWidth, e.scrollHeight]")
        assert size[0] <= 0 and size[1] < 3 * UPRIGHT[1]
        press(page, "Close")
        page.on("dialog", lambda dialog: dialog.accept())
        press(page, "Delete the game")
        expect(page.locator("#games li")).to_have_count(0)
