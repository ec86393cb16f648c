"""The same samples as a mirror, a half turn or other light would show them."""

import numpy as np
from numpy.random import Generator

from fourseer.vision.discs.samples import ANGLES, RINGS, Samples
from fourseer.vision.geometry import Array

_LUMA = np.array([0.114, 0.587, 0.299], np.float32)


def mirrored(samples: Samples) -> Samples:
    angles, holes = np.arange(ANGLES), samples.holes[:, :, ::-1]
    rings = holes[:, :, :, :RINGS, (ANGLES // 2 - angles) % ANGLES]
    frame = holes[:, :, :, RINGS:, (ANGLES // 2 - 1 - angles) % ANGLES]
    return Samples(np.concatenate([rings, frame], axis=3), samples.surround, samples.pitch)


def upended(samples: Samples) -> Samples:
    holes = np.roll(samples.holes[:, ::-1, ::-1], ANGLES // 2, axis=4)
    return Samples(holes, samples.surround, samples.pitch)


def regraded(samples: Samples, gain: float, gamma: float) -> Samples:
    curve = _bytes(255 * gain * np.linspace(0, 1, 256) ** gamma)
    return Samples(curve[samples.holes], curve[samples.surround], samples.pitch)


def balanced(samples: Samples) -> Samples:
    """One board, with the palest things in and round it made neutral."""
    colours = np.vstack([samples.surround[0], samples.holes[:, :, :, 1, ::4].reshape(-1, 3)])
    white = colours[np.argsort(colours.min(axis=1))[-len(colours) // 8 :]].mean(axis=0) + 5
    gains = (white.mean() / white).clip(0.7, 1.45).astype(np.float32)
    return Samples(_bytes(samples.holes * gains), _bytes(samples.surround * gains), samples.pitch)


def relit(samples: Samples, rng: Generator) -> Samples:
    """Under a random lamp: its strength, colour and fall-off across the board, and some haze."""
    rows, columns = samples.holes.shape[1:3]
    warmth, tint, saturation, exposure = rng.normal(0, (0.12, 0.04, 0.2, 0.3))
    cast = np.exp(np.array([-warmth, tint, 0.7 * warmth]) + exposure - 0.1)
    mixing = (np.exp(saturation) * np.eye(3) + (1 - np.exp(saturation)) * _LUMA) * cast[:, None]
    down, across = rng.normal(0, 0.25, 2)
    slope = np.add.outer(np.linspace(-down, down, rows), np.linspace(-across, across, columns))
    light = np.exp(slope + rng.normal(0, 0.05, slope.shape))[:, :, None, None, None]
    haze = rng.random() ** 4 * 40
    holes, surround = samples.holes @ mixing.T * light, samples.surround @ mixing.T
    lit = Samples(_bytes(holes + haze), _bytes(surround + haze), samples.pitch)
    return regraded(lit, 1, float(np.exp(rng.normal(0, 0.15))))


def _bytes(levels: Array) -> Array:
    return (levels + 0.5).clip(0, 255).astype(np.uint8)
