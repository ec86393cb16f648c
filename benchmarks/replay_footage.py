"""Rendered footage for the benchmarks that run whole commands."""

import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))  # for training/

from fourseer.game.position import Position
from fourseer.hardware.video import writing_video
from fourseer.synthetic.film import DEMO_SCENE, Film
from training.disturbances import DisturbedScript

FOURSEER = [sys.executable, "-m", "fourseer.main"]


def write_games(path: Path, games: int, fps: float, most_moves: int = 16) -> float:
    """Random games at the demo's table, each cleared away so that the video loops. In seconds."""
    rng, script = random.Random(0), DisturbedScript(DEMO_SCENE, 0)
    for _ in range(games):
        position = Position.start()
        script.wait(1.5)
        while not position.is_over and position.board.count() < most_moves:
            column = rng.choice(position.legal_columns())
            position = position.play(column)
            script.move(column)
            script.wait(1.0)
        script.empty()
    script.wait(1.5)
    with writing_video(path, fps) as writer:
        for frame in Film.of(script, fps):
            writer.write(frame.image)
    return writer.frames / fps
