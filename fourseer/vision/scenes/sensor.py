"""From the light that enters the camera to the bytes that leave it."""

import cv2
import numpy as np

from fourseer.core.frame import Image
from fourseer.vision.geometry import Array
from fourseer.vision.scenes.layers import blurred
from fourseer.vision.scenes.scene import Light, Sensor

_LUMA = np.array([0.114, 0.587, 0.299])


def expose(radiance: Array, light: Light, sensor: Sensor) -> Image:
    """The picture before noise: cast, exposure, flare, focus and the camera's own processing."""
    saturate = sensor.saturation * np.eye(3) + (1 - sensor.saturation) * _LUMA
    colour = saturate * np.array(light.cast) * (1 - sensor.haze)
    mixing = np.column_stack([colour, np.full(3, sensor.haze * 0.8)]) * light.exposure * 255
    picture = blurred(cv2.transform(radiance, mixing), sensor.blur)
    if sensor.sharpening:
        soft = blurred(picture, 1.2)
        picture = cv2.addWeighted(picture, 1 + sensor.sharpening, soft, -sensor.sharpening, 0)
    levels = np.arange(256) / 255
    curve = levels**sensor.contrast / (levels**sensor.contrast + (1 - levels) ** sensor.contrast)
    return cv2.LUT(
        cv2.convertScaleAbs(np.maximum(picture, 0)), np.rint(curve * 255).astype(np.uint8)
    )


def record(picture: Image, sensor: Sensor, seed: int) -> Image:
    """`picture` with this frame's own noise, then compressed."""
    height, width = picture.shape[:2]
    rng = np.random.default_rng(seed)
    # Demosaicing spreads a sensor's noise over neighbouring pixels.
    coarse = rng.integers(0, 256, (height * 2 // 3 + 1, width * 2 // 3 + 1, 3), np.uint8)
    strength = sensor.noise / 50
    noise = cv2.resize(coarse, (width, height))
    noisy = cv2.addWeighted(picture, 1, noise, strength, -127.5 * strength)
    if sensor.quality is None:
        return noisy
    encoded = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, sensor.quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
