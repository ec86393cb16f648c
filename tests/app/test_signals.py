"""LEDs on gpiozero's mock pins, and speech from the real espeak-ng."""

import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import gpiozero
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from fourseer.core.errors import FourseerError
from fourseer.hardware import speech
from fourseer.hardware.images import save_image
from fourseer.hardware.leds import USUAL_PINS, Leds
from fourseer.hardware.speech import Voice
from tests.app.table import photo, run
from tests.hardware.fakes import eventually

QUICK = ("--engine", "mcts", "--playouts", 200, "--json")
with_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(gpiozero.Device, "pin_factory", factory := MockFactory())
    yield factory
    factory.reset()


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Red is advised to win in column 5, looks away, looks again, and wins."""
    monkeypatch.setattr("fourseer.app.loop.STILL_SECONDS", 0.0)
    pictures = [photo("667744"), np.zeros((480, 640, 3), np.uint8)]
    for number, picture in enumerate([*pictures, pictures[0], photo("6677445")]):
        save_image(tmp_path / "game" / f"{number}.jpg", picture)
    return tmp_path / "game"


@pytest.fixture
def sound_card(tmp_path, monkeypatch):
    """ALSA's settings. Whatever is played goes to sound.raw."""
    settings = tmp_path / "alsa.conf"
    settings.write_text(
        "pcm.!default { type file; slave.pcm { type null }; format raw; "
        f'file "|cat >> {tmp_path}/sound.raw" }}'
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(settings))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    return settings


@pytest.mark.parametrize(("seat", "place"), [("same", 4), ("opposite", 2)])
def test_only_the_advised_led_is_lit_and_never_in_doubt(capsys, pins, game, seat, place):
    assert run(capsys, "replay", game, "--leds", "--seat", seat, *QUICK).status == 0
    lit = [[change.state for change in pins.pin(number).states] for number in USUAL_PINS]
    assert lit.pop(place) == [False, True, False, True, False]
    assert lit == [[False]] * 6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--led-pins", "1,2"], "7 different pins"),
        (["--led-pins", "5,5,6,7,8,9,10"], "7 different pins"),
        (["--led-pins", "4 5 6 7 8 9 GPIO99"], "BCM numbers"),
        (["--leds", "--size", "8x7"], "8 different pins"),
    ],
)
def test_wrong_pins_are_named(capsys, pins, game, options, words):
    done = run(capsys, "replay", game, "--no-advice", "--json", *options)
    assert (done.status, words in done.err) == (2, True)


def test_missing_gpio_and_speech_become_remedies(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "absent")
    with pytest.raises(FourseerError, match="python3-lgpio"):
        Leds(USUAL_PINS)
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    with pytest.raises(FourseerError, match="python3-gpiozero"):
        Leds(USUAL_PINS)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FourseerError, match="apt install espeak-ng"):
        Voice()


@with_espeak
def test_each_piece_of_advice_is_said_once_and_makes_sound(capsys, monkeypatch, game, sound_card):
    said, say = [], Voice.say
    monkeypatch.setattr(Voice, "say", lambda voice, words: said.append(words) or say(voice, words))
    assert run(capsys, "replay", game, "--speak", *QUICK).status == 0
    assert said == ["Red: play column 5", "Red wins"]
    sound = sound_card.with_name("sound.raw")
    eventually(lambda: sound.exists() and (np.abs(np.fromfile(sound, np.int16)) > 2000).sum() > 999)


@with_espeak
def test_a_missing_sound_card_is_reported(sound_card):
    sound_card.write_text("")
    with Voice() as voice, pytest.raises(FourseerError, match="Connect a speaker"):
        voice.say("Red wins")
        eventually(voice.check)


def test_leds_work_from_a_read_only_folder(monkeypatch):
    class Lgpio(MockFactory):
        def __init__(self):
            if Path.cwd() == start:
                raise FileNotFoundError(".lgd-nfy-3")
            Path(".lgd-nfy0").touch()
            super().__init__()

    start = Path.cwd()
    monkeypatch.setattr(gpiozero.Device, "pin_factory", None)
    monkeypatch.setattr("gpiozero.pins.mock.MockFactory", Lgpio)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    with Leds(USUAL_PINS) as leds:
        leds.light(0)
        assert (gpiozero.Device.pin_factory.pin(USUAL_PINS[0]).state, Path.cwd()) == (True, start)
    gpiozero.Device.pin_factory.reset()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for PowerShell is a script")
def test_windows_speaks_through_sapi_and_the_words_are_never_code(monkeypatch, tmp_path):
    heard, powershell = tmp_path / "heard", tmp_path / "powershell"
    powershell.write_text(
        f"#!{sys.executable}\nimport json, sys\n"
        f"json.dump([sys.argv[-1], sys.stdin.buffer.read().decode()], open({str(heard)!r}, 'w'))"
    )
    powershell.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(speech, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(speech, "_LAST_WORDS_SECONDS", 60)
    with Voice() as voice:
        voice.say("Zo\u00eb'; exit; ' wins")
    script, words = json.loads(heard.read_text())
    assert ("SAPI.SpVoice" in script, "wins" in script) == (True, False)
    assert words == "Zo\u00eb'; exit; ' wins\n"


@with_espeak
def test_a_pi_5_speaks_on_its_usb_speaker_unless_told_otherwise(monkeypatch, tmp_path, sound_card):
    webcam, speaker = ("card2/usbid", "card2/pcm0c/info"), ("card3/usbid", "card3/pcm0p/info")
    for name in ("card0/id", "card0/pcm0p/info", *webcam, *speaker):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("vc4hdmi0\n" if name == "card0/id" else "")
    monkeypatch.setattr(speech, "SOUND_CARDS", tmp_path)
    monkeypatch.setattr(speech, "_ALSA_SETTINGS", [tmp_path / ".asoundrc"])
    monkeypatch.delenv("ALSA_CARD", raising=False)
    sound_card.write_text(sound_card.read_text().replace("sound.raw", "sound$ALSA_CARD.raw"))
    with Voice() as voice:
        voice.say("Red")
        eventually((tmp_path / "sound3.raw").exists)
    (tmp_path / ".asoundrc").touch()
    assert Voice().usb_card is None
