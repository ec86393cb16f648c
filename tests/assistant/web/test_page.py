"""The real command and the real page, in real Chromium."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from fourseer.hardware.images import save_image
from fourseer.hardware.sources import open_source
from tests.assistant.process import QUICK, fourseer
from tests.assistant.table import photo, write_game
from tests.hardware.fakes import MjpegServer, eventually

DESKTOP, UPRIGHT, SIDEWAYS = (1280, 800), (360, 740), (740, 360)
LISTEN_TO_SPEECH = "window.said = []; speechSynthesis.speak = (words) => said.push(words.text)"


@contextmanager
def chromium(size, *flags):
    """A page that must end with no script error, and with no request to another host."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium")
    expect.set_options(timeout=120_000)  # the engine may have to compile
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=["--disable-gpu", *flags])
        page, errors, urls = browser.new_page(ignore_https_errors=True), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        resize(page, size)
        yield page
        assert errors == []
        assert [url for url in urls if "//127.0.0.1:" not in url and url[:5] != "data:"] == []


def resize(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})


def visit(page, url):
    page.goto(url, wait_until="domcontentloaded")  # the video never finishes loading


def press(page, name):
    page.get_by_role("button", name=name).click()


def says(page, words):
    expect(page.locator("#status")).to_contain_text(words)


def keep_picture(page, name):
    """Set FOURSEER_SCREENSHOTS to a folder to look at what these tests saw."""
    if folder := os.environ.get("FOURSEER_SCREENSHOTS"):
        page.wait_for_timeout(1500)  # the video lags the words
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_a_replay_is_followed_to_its_end_and_reviewed(tmp_path):
    video = write_game(tmp_path / "<b>game.mp4", "1122334")
    with (
        fourseer("replay", video, "--fps", 12, "--port", 0, *QUICK) as live,
        chromium(DESKTOP) as page,
    ):
        visit(page, live.page())
        expect(page.locator("#link")).to_have_text("The replay has ended")
        says(page, "Red wins")
        expect(page.locator("#moves li")).to_have_text(list("1122334"))
        expect(page.locator("#board .winning")).to_have_count(4)
        expect(page.locator("#video")).to_have_js_property("naturalWidth", 640)
        for size in (DESKTOP, SIDEWAYS, UPRIGHT):
            resize(page, size)
            assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
            for part in ("#headline", "#video", "#board"):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.5 if size == UPRIGHT else 0.99)
            keep_picture(page, f"ended-{size[0]}")
        press(page, "Red won on move 7")
        expect(page.frame_locator("iframe").locator("h1")).to_contain_text("Red")
        keep_picture(page, "review")
        live.process.terminate()
        assert live.ends() == 0


def test_each_control_works_on_a_phone_and_the_page_reconnects(tmp_path, data_folder):
    game = ""
    with MjpegServer(lambda: photo(game), fps=5) as camera, chromium(UPRIGHT) as page:
        page.add_init_script(LISTEN_TO_SPEECH)
        with fourseer("live", camera.url, "--lan", "--port", 0, *QUICK) as live:
            visit(page, url := live.page())
            says(page, "Red: play column")
            press(page, "Flip turn")
            says(page, "Yellow: play column")
            page.locator("#side").get_by_label("Red").click()
            says(page, "Yellow to move")
            page.get_by_label("Both").click()
            says(page, "Yellow: play column")
            page.get_by_label("Easy").click()
            eventually(
                lambda: (
                    page.request.get(url.replace("?", "api/state?")).json()["coaching"]["level"]
                    == "easy"
                )
            )

            page.get_by_label("Hide the hint").click()
            says(page, "Yellow to move")
            page.get_by_label("Speak").click()
            game = "4"
            expect(page.locator("#moves li")).to_have_text(["4"])
            expect(page.locator("#board .next")).to_have_count(0)
            press(page, "Show hint")
            expect(page.locator("#board .next")).to_have_count(1)
            eventually(lambda: page.evaluate("said.at(-1)").startswith("Yellow: play column"))

            press(page, "Record")
            expect(page.locator("#record")).to_have_text("Stop recording")
            page.locator("#fix").focus()
            for key in ("Enter", "Shift+Tab", "ArrowRight", "Enter"):
                page.keyboard.press(key)
            expect(page.get_by_label("Column 2, row 6: red")).to_be_focused()
            says(page, "Not a legal game")
            keep_picture(page, "fixing")
            press(page, "New game")
            expect(page.get_by_label("Column 2, row 6: empty")).to_be_visible()
            says(page, "Yellow to move")
            press(page, "Stop recording")
            expect(page.locator("#notice")).to_contain_text("The recording is in")
            assert open_source(next((data_folder / "recordings").iterdir())).length > 0
            press(page, "Save last 10 s")
            expect(page.locator("#notice")).to_contain_text("Saved the last ten seconds")
            press(page, "Next camera")
            expect(page.locator("body")).to_contain_text(re.compile(r"no other camera|Camera \d"))

            save_image(tmp_path / "photo.jpg", photo("112233"))
            with page.expect_file_chooser() as chooser:
                press(page, "Take a photo")
            chooser.value.set_files(tmp_path / "photo.jpg")
            expect(page.locator("#sheet-title")).to_have_text("Red: play column 4")
            keep_picture(page, "photo")
            press(page, "Close")

        says(page, "Not connected")
        keep_picture(page, "offline")
        port = url.split(":")[2].partition("/")[0]
        with fourseer("live", camera.url, "--lan", "--port", port, "--no-advice"):
            says(page, "Yellow to move")
            expect(page.locator("#video")).to_have_js_property("naturalWidth", 640)


@contextmanager
def phone_showing(pictures, folder):
    """`live phone`, with Chromium's camera showing `pictures` over and over at 30 a second."""
    feed = folder / "feed.mjpeg"
    feed.write_bytes(b"".join(cv2.imencode(".jpg", one)[1].tobytes() for one in pictures))
    flags = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={feed}",
    )
    arguments = ("live", "phone", "--port", 0, "--json", "--no-advice")
    with fourseer(*arguments) as live, chromium(SIDEWAYS, *flags) as page:
        visit(page, url := live.page())
        assert url.startswith("https://")
        says(page, "No phone is sending")
        keep_picture(page, "phone-waiting")
        press(page, "Use this phone's camera")
        yield page, live


def test_the_phone_is_the_camera_until_it_stops(tmp_path):
    with phone_showing([photo("445")] * 2, tmp_path) as (page, _):
        says(page, "Yellow to move")
        expect(page.locator("#board .disc")).to_have_count(3)
        press(page, "Stop camera")
        says(page, "The phone stopped sending")


def test_real_footage_through_the_phone(tmp_path, shared):
    def boards():
        events = [json.loads(line) for line in live.lines if line.startswith("{")]
        return {tuple(event["board"]) for event in events if event["event"] == "position"}

    states = json.loads((shared / "footage" / "out-of-turn.json").read_text())["states"]
    with open_source(shared / "footage" / "out-of-turn.mp4") as video:
        moves = [f.image for f in video if any(-6 <= f.index - s["frame"] < 34 for s in states)]
    true = {tuple(row.replace("R", "X").replace("Y", "O") for row in s["rows"]) for s in states}
    with phone_showing(moves, tmp_path) as (page, live):
        says(page, "Not a legal game")
        keep_picture(page, "phone-footage")
        eventually(lambda: boards() >= true, 120)
        assert boards() == true
