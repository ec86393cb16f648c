"""From the odds for each hole to one board, with the chance that each hole is right."""

from dataclasses import dataclass, replace

import numpy as np

from fourseer.vision.discs import gravity, pairs
from fourseer.vision.discs.appearance import Appearance
from fourseer.vision.discs.model import Model
from fourseer.vision.discs.network import sigmoid
from fourseer.vision.geometry import Array

_TRUST = 1.0
_GRAVITY_BONUS = 3.0  # log odds by which gravity may overrule a hole before that is a conflict


@dataclass(frozen=True, eq=False)
class Decoded:
    """Arrays are rows by columns. Only a calibrated model says that the +1 colour is X."""

    sides: Array  # 0 for an empty hole, else +1 or -1 by colour
    side_odds: Array  # log odds that a disc is of the +1 colour
    certainty: Array
    hidden: Array  # the chance that a hand or glare covers the hole
    defiant: Array  # the hole clearly shows what gravity rules out


def decode(appearance: Appearance, verdicts: Array, model: Model) -> Decoded:
    """`verdicts` are those of `Model.judge` for one board."""
    hidden = sigmoid(verdicts[..., 1])
    odds = verdicts[..., 0] * (1 - hidden) * _TRUST
    first = _decode(appearance, odds, hidden, model)
    # A set has two colours, so a disc of a third is more likely something behind the hole.
    misfit = np.minimum(first.sides * first.side_odds, 0)
    if misfit.min() > -1:
        return first
    second = _decode(appearance, odds + misfit, hidden, model)
    doubt = np.where((first.sides != 0) & (second.sides == 0), sigmoid(-odds), 1)
    return replace(second, certainty=second.certainty * doubt)


def _decode(appearance: Appearance, odds: Array, hidden: Array, model: Model) -> Decoded:
    visible = 1 - hidden
    heights = gravity.height_chances(odds)
    filled = gravity.likeliest_fill(heights)
    chances = gravity.disc_chances(heights)
    support = sigmoid(np.where(filled, odds, -odds) + _GRAVITY_BONUS)
    certainty = np.minimum(np.where(filled, chances, 1 - chances), support)

    discs = np.flatnonzero(filled)
    sides, side_odds = np.zeros((2, *filled.shape), np.float32)
    if model.x_colour:
        side_odds = model.x_colour(appearance.livery[0]).reshape(filled.shape).clip(-12, 12)
    if len(discs):
        weights = (visible * chances).flat[discs] + 1e-3
        kin = pairs.kinship(model.same_colour, appearance, discs)
        if model.x_colour:
            groups, margins = _by_known_colours(kin, weights, side_odds.flat[discs])
        else:
            groups = pairs.split(kin * weights * weights[:, None])
            groups *= groups[weights.argmax()]
            margins = _margins(kin, groups, weights)
        margins *= visible.flat[discs]
        sides.flat[discs], side_odds.flat[discs] = groups, groups * margins
        certainty.flat[discs] *= sigmoid(margins)
    return Decoded(sides, side_odds, certainty, hidden, support < 0.5)


def _by_known_colours(kin: Array, weights: Array, x_odds: Array) -> tuple[Array, Array]:
    """Each disc's own looks, checked against its likeness to the others."""
    votes = np.tanh(x_odds / 2) * weights
    odds = x_odds + 0.7 * (kin @ votes) / (np.abs(votes).sum() + 1)
    return np.where(odds >= 0, np.float32(1), np.float32(-1)), np.abs(odds)


def _margins(kin: Array, groups: Array, weights: Array) -> Array:
    """Log odds that each disc is in the right group: like its fellows, and unlike the others."""
    if len(groups) == 1:
        return np.full(1, 9, np.float32)
    same = groups == groups[:, None]
    fellows, others = (same & ~np.eye(len(groups), dtype=bool)) * weights, ~same * weights
    fellow_count, other_count = fellows.sum(axis=1), others.sum(axis=1)
    like = (kin * fellows).sum(axis=1) / (fellow_count + 1e-6)
    unlike = -(kin * others).sum(axis=1) / (other_count + 1e-6)
    # A disc unlike both groups is no disc of this set, so being unlike the others cannot save it.
    both = np.minimum(like + unlike, 2 * like + 4)
    return np.where(other_count == 0, like, np.where(fellow_count == 0, unlike, both))
