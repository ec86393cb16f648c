"""Rendered games in motion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from fourseer.core.frame import Frame, Image
from fourseer.game.board import STANDARD
from fourseer.game.notation import parse_moves
from fourseer.synthetic.render import Stage
from fourseer.synthetic.scene import BoardSet, Light, PinholeCamera, Room, Scene, Sensor
from fourseer.synthetic.script import Moment, Script
from fourseer.synthetic.sensor import record

DEMO_MOVES = "4444443265555675667"  # a perfect opening, a slip, and a win on the diagonal

DEMO_SCENE = Scene(
    BoardSet(
        STANDARD,
        frame=(0.78, 0.33, 0.08),
        discs=((0.13, 0.11, 0.88), (0.1, 0.82, 0.98)),
        hole_radius=0.37,
        row_height=0.95,
        plate=0.06,
        slot=0.16,
        border=0.7,
        wooden=False,
        opacity=1.0,
        tray=False,
        balls=False,
        seed=7,
    ),
    PinholeCamera(pitch=47.0, distance=15.0, yaw=13.0, tilt=8.0, shift=(0.0, 24.0)),
    Room(seed=2, centre=(320.0, 264.0), pitch=47.0, clutter=0.0, shirt=None, backdrop=None),
    Light(seed=2, harshness=0.15, backlight=1.0, exposure=1.0, cast=(0.98, 1.0, 1.02)),
    Sensor(blur=0.5, sharpening=0, saturation=1, contrast=1, haze=0, noise=1.0, quality=None),
)


@dataclass(frozen=True)
class Film:
    """Frames are rendered as they are asked for. A still scene costs only its fresh noise."""

    moments: Sequence[Moment]
    fps: float

    @classmethod
    def of(cls, script: Script, fps: float) -> "Film":
        return cls([script.at(index / fps) for index in range(int(script.length * fps))], fps)

    def __len__(self) -> int:
        return len(self.moments)

    def __iter__(self) -> Iterator[Frame]:
        stage, pictured = None, None
        for index, moment in enumerate(self.moments):
            if stage is None or stage.scene != moment.scene:
                stage, pictured = Stage(moment.scene), None
            contents = (moment.board, moment.loose, moment.hands, moment.glares)
            if contents != pictured:
                picture, pictured = stage.picture(*contents).image, contents
            image = record(_shaken(picture, *moment.shake), moment.scene.sensor, index)
            yield Frame(image, index, index / self.fps)


def demo_film(seed: int = 0) -> Film:
    """A whole legal game at a well-lit table. `seed` varies the players' hands and timing."""
    script = Script(DEMO_SCENE, seed)
    script.wait(2.0)
    for column in parse_moves(DEMO_MOVES).moves or ():
        script.move(column)
        script.wait(1.1)
    script.wait(2.5)
    return Film.of(script, 15)


def _shaken(picture: Image, across: float, down: float, degrees: float) -> Image:
    if not (across or down or degrees):
        return picture
    height, width = picture.shape[:2]
    motion = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    motion[:, 2] += np.array([across, down])
    return cv2.warpAffine(picture, motion, (width, height), borderMode=cv2.BORDER_REFLECT)
