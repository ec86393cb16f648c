"""Teaching, calibration and profiles, through the routes and in real Chromium."""

import json
import threading
import time
from itertools import count

import numpy as np
import pytest
from playwright.sync_api import expect

from fourseer.assistant.setup import Setup
from fourseer.assistant.web import calibrating
from fourseer.calibration.profile_file import load_profile
from fourseer.calibration.remembered import ProfileFolder
from fourseer.game.board import Board
from fourseer.hardware.images import encode_jpeg
from fourseer.hardware.phone import PhoneCamera
from tests.assistant.process import fourseer
from tests.assistant.table import board_of, photo
from tests.assistant.web.served import Table, events_of, served
from tests.assistant.web.test_page import (
    SIDEWAYS,
    UPRIGHT,
    chromium,
    keep_picture,
    press,
    resize,
    visit,
)
from tests.calibration.odd_sets import RIDDLE, riddle, riddle_profile, same_discs
from tests.hardware.fakes import MjpegServer, eventually

TRUTH = board_of(RIDDLE)
LAST_WORDS = "holes => holes.map(hole => hole.ariaLabel.split(' ').pop())"
MARKS = "holes => holes.map(hole => [...'XO'].find(mark => hole.classList.contains(mark)) ?? '.')"


@pytest.fixture(autouse=True)
def brief_watch(monkeypatch):
    monkeypatch.setattr(calibrating, "WATCH_SECONDS", 0.2)
    monkeypatch.setattr(calibrating, "_PICTURES", 3)


def put_right(page, truth):
    """Tap the lesson's holes until they show `truth`. Returns what they showed at first."""
    holes = page.locator("#lesson-board button")
    expect(holes).to_have_count(42)
    marks = "".join(holes.evaluate_all(MARKS))
    for index, (mark, wanted) in enumerate(zip(marks, "".join(truth.rows), strict=True)):
        for _ in range((".XO".index(wanted) - ".XO".index(mark)) % 3):
            holes.nth(index).click()
    return Board(tuple(marks[at : at + 7] for at in range(0, 42, 7)))


def shows(page, board, names):
    def shown():
        return page.locator("#board [aria-label]").evaluate_all(LAST_WORDS)

    words = dict(zip(".XO", ("empty", *names), strict=True))
    eventually(lambda: shown() == [words[mark] for mark in "".join(board.rows)])


def test_a_misread_board_is_taught_on_a_phone_and_outlasts_a_restart():
    names, in_use = ("green", "pink"), "Reading with the profile green-pink."
    exposures = count()  # a camera whose frames are all the same counts as frozen
    camera = MjpegServer(lambda: riddle(exposure=next(exposures)), fps=3)
    with camera, chromium(UPRIGHT) as page:
        with fourseer("live", camera.url, "--port", 0, "--no-advice") as live:
            visit(page, url := live.page())
            expect(page.locator("#profile")).to_have_text("Reading with no profile.")
            eventually(lambda: page.request.post(f"{url}api/lesson", data={"action": "begin"}).ok)
            press(page, "Teach")
            assert not same_discs(TRUTH, put_right(page, TRUTH))
            for mark, name in zip("XO", names, strict=True):
                page.get_by_label(f"The colour of {mark}").select_option(name)
            expect(page.locator("#lesson-taps")).to_contain_text("green (X), pink (O) and empty")
            for size in (SIDEWAYS, UPRIGHT):
                resize(page, size)
                for part in ("#lesson-board", "#lesson-confirm"):
                    expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
                keep_picture(page, f"lesson-{size[0]}")
            assert page.locator("#lesson-board button").first.bounding_box()["width"] >= 44
            press(page, "Confirm")
            expect(page.locator("#lesson-text")).to_contain_text("Learned")
            press(page, "Done")
            shows(page, TRUTH, names)
            expect(page.locator("#profile")).to_have_text(in_use)
            keep_picture(page, "taught")

            press(page, "Calibrate")
            expect(page.locator("#calibration-text")).to_contain_text("Watching the board")
            live.process.kill()

        port = url.split(":")[2].partition("/")[0]
        with fourseer("live", camera.url, "--port", port, "--no-advice") as live:
            expect(page.locator("#calibration-title")).to_have_text("Interrupted")
            live.says(in_use)
            visit(page, url)
            shows(page, TRUTH, names)
            press(page, "Profiles")
            expect(page.locator("#profile-list li")).to_contain_text("1 picture, 1 taught")
            keep_picture(page, "profiles")
            press(page, "Remove: green-pink")
            expect(page.locator("#profile")).to_have_text("Reading with no profile.")
            press(page, "Restore: green-pink")
            expect(page.locator("#profile")).to_have_text(in_use)


@pytest.mark.usefixtures("hasty_learning")
def test_calibration_goes_on_behind_a_closed_dialog_and_finds_the_turn(monkeypatch, data_folder):
    def held_up(frames):
        shots = spread_of(frames)
        assert go_on.wait(60)
        return shots

    def on_its_side(game):
        time.sleep(0.2)  # five frames a second leave the processor to the browser
        return np.rot90(photo(game)).copy()

    go_on, spread_of = threading.Event(), calibrating.spread_of
    monkeypatch.setattr(calibrating, "spread_of", held_up)
    monkeypatch.setattr("fourseer.assistant.web.state._kind", lambda site: "camera")
    table = Table("44353517", on_its_side)
    with served(table) as client, chromium(UPRIGHT) as page:
        client.state_when(bool)
        visit(page, url := f"http://127.0.0.1:{client.port}/")
        press(page, "Calibrate")
        expect(page.locator("#calibration-text")).to_contain_text("Watching the board")
        press(page, "Close")
        expect(page.locator("#calibrating")).to_contain_text("Calibrating: Watching")
        keep_picture(page, "calibrating")
        visit(page, url)
        go_on.set()
        expect(page.locator("#calibrating")).to_have_text("Check one board: see more")
        press(page, "see more")
        expect(page.locator("#calibration-text")).to_contain_text("clockwise by 90 degrees")
        expect(page.locator("#calibration-pictures img").first).to_be_visible()
        keep_picture(page, "verdict")
        press(page, "Check the boards")
        put_right(page, board_of(table.game))
        press(page, "Confirm")
        expect(page.locator("#profile")).to_have_text("Reading with the profile red-yellow.")
        expect(page.locator("#lesson-text")).to_contain_text("Learned")
        press(page, "Done")
        press(page, "Fix a hole")
        page.locator("#board").get_by_label("Column 6, row 6").click()
        press(page, "Keep as a lesson")
        expect(page.locator("#notice")).to_contain_text("remembered as red-yellow")
        expect(page.locator("#keep-lesson")).to_be_hidden()
    profile = load_profile(data_folder / "profile.json")
    assert profile.orientation.rotate == 90 and profile.examples[-1].labels[5, 5] == 1


def test_calibration_with_no_pictures_says_why():
    with served(PhoneCamera()) as client, client.open("/api/events") as stream:
        assert client.ask("/api/calibration")[0] == 404
        assert client.ask("/api/calibrate", b"")[0] == 202
        result = next(event for event in events_of(stream) if event.get("done"))
        assert not result["good"] and "no pictures" in result["message"]
        assert client.ask("/api/calibration")[1]["message"] == result["message"]
        assert "No board is in view" in client.ask("/api/lesson", '{"action": "begin"}')[1]["error"]


def test_a_photo_is_read_with_the_profile_that_fits():
    with served(PhoneCamera(), setup=Setup(remembered=(riddle_profile(),))) as client:
        seen = client.ask("/api/photo", encode_jpeg(riddle(), 640))[1]
    assert (seen["profile"], seen["board"]) == ("riddle", list(TRUTH.rows))


def test_bad_requests_are_refused_and_teach_nothing():
    def status(path, **fields):
        return client.ask(f"/api/{path}", json.dumps(fields))[0]

    with served(Table("4453")) as client:
        client.state_when(bool)
        question = client.ask("/api/lesson", '{"action": "begin"}')[1]["question"]
        answer = {"action": "answer", "question": question["id"], "board": question["board"]}
        answer["colours"] = question["colours"]
        assert status("lesson", **answer | {"question": "an earlier one"}) == 409
        for board in ([], [7], ["XO?"], ["......."] * 6):
            assert status("lesson", **answer | {"board": board}) == 400
        assert status("lesson", action="keep_correction") == 400
        assert status("profiles", action="remove", name="../profile") == 400
        assert client.ask("/api/lesson", "{")[0] == 400
    assert ProfileFolder().names() == []
