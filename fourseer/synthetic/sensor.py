"""From the light that enters the camera to the bytes that leave it."""

import cv2
import numpy as np

from fourseer.core.frame import LUMA, Image
from fourseer.synthetic.layers import FloatImage, blurred, glow
from fourseer.synthetic.scene import Light, Sensor


def expose(radiance: FloatImage, light: Light, sensor: Sensor) -> Image:
    """The picture before noise: cast, exposure, flare, focus and the camera's own processing."""
    if sensor.infrared:
        radiance = cv2.addWeighted(
            radiance, 1 - sensor.infrared, _in_infrared(radiance), sensor.infrared, 0
        )
    saturate = sensor.saturation * np.eye(3) + (1 - sensor.saturation) * LUMA
    colour = saturate * np.array(light.cast) * (1 - sensor.haze)
    mixing = np.column_stack([colour, np.multiply(light.cast, sensor.haze * 0.8)]) * 255
    picture: FloatImage = cv2.transform(radiance, mixing)
    picture *= np.float32(light.exposure * _metered_gain(picture, sensor))
    if sensor.bloom:
        picture = _bloomed(picture, sensor.bloom)
    if any(sensor.smear):
        picture = _smeared(picture, *sensor.smear)
    if sensor.moire:
        picture = _banded(picture, sensor.moire, light.seed)
    picture = blurred(picture, sensor.blur)
    if sensor.sharpening:
        soft = blurred(picture, 1.2)
        picture = cv2.addWeighted(picture, 1 + sensor.sharpening, soft, -sensor.sharpening, 0)
    levels = np.arange(256) / 255
    curve = levels**sensor.contrast / (levels**sensor.contrast + (1 - levels) ** sensor.contrast)
    return cv2.LUT(
        cv2.convertScaleAbs(np.maximum(picture, 0)), np.rint(curve * 255).astype(np.uint8)
    )


def _in_infrared(radiance: FloatImage) -> FloatImage:
    """The scene in infrared, in which any dye is about as pale as its brightest channel."""
    blue, green, red = cv2.split(radiance)
    return cv2.merge([cv2.max(cv2.max(blue, green), red)] * 3)


def _metered_gain(picture: FloatImage, sensor: Sensor) -> float:
    if sensor.metering is None:
        return 1.0
    level = float(np.mean(cv2.mean(picture)[:3])) / 255
    return min(max(sensor.metering / (level + 1e-3), 0.35), 2.5)


def _bloomed(picture: FloatImage, strength: float) -> FloatImage:
    excess = np.maximum(_in_infrared(picture)[..., 0] - 235, 0)
    width = picture.shape[1]
    spill = 0.6 * excess + 0.5 * glow(excess, width / 90) + 0.5 * glow(excess, width / 12)
    return picture + cv2.merge([spill * np.float32(strength)] * 3)


def _smeared(picture: FloatImage, across: float, down: float) -> FloatImage:
    reach = int(max(abs(across), abs(down)) / 2) + 1
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    x, y = np.rint(reach + np.outer((across, down), np.linspace(-0.5, 0.5, 31))).astype(int)
    np.add.at(kernel, (y, x), 1 / 31)
    return cv2.filter2D(picture, -1, kernel)


def _banded(picture: FloatImage, strength: float, seed: int) -> FloatImage:
    rng = np.random.default_rng(seed)
    y, x = np.indices(picture.shape[:2], np.float32) / picture.shape[1]
    across, down, twist = (rng.normal(0, 1, 3) * (110, 110, 30)).tolist()
    phase, lag = across * x + down * y + twist * x * y, float(rng.uniform(0, 2.5))
    return picture * cv2.merge([1 + strength * np.sin(phase + lag * step) for step in range(3)])


def record(picture: Image, sensor: Sensor, seed: int) -> Image:
    """`picture` with this frame's own noise, then compressed."""
    height, width = picture.shape[:2]
    rng = np.random.default_rng(seed)
    # Demosaicing spreads a sensor's noise over neighbouring pixels.
    coarse = rng.integers(0, 256, (height * 2 // 3 + 1, width * 2 // 3 + 1, 3), np.uint8)
    if not sensor.saturation:  # a camera in its night mode
        coarse[..., 1:] = coarse[..., :1]
    strength = sensor.noise / 50
    noise = cv2.resize(coarse, (width, height))
    noisy = cv2.addWeighted(picture, 1, noise, strength, -127.5 * strength)
    if sensor.denoising:
        luma, *chroma = cv2.split(cv2.cvtColor(noisy, cv2.COLOR_BGR2YCrCb))
        planes = [luma, *(blurred(plane, sensor.denoising) for plane in chroma)]
        noisy = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
    if sensor.quality is None:
        return noisy
    encoded = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, sensor.quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
