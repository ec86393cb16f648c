"""Adds pictures to a profile that exists."""

from collections.abc import Sequence

import numpy as np

from fourseer.calibration.guessing import examples_of
from fourseer.calibration.head_on import HeadOn, changed_holes
from fourseer.calibration.lesson import Question
from fourseer.core.errors import InputError
from fourseer.vision.discs.examples import Example
from fourseer.vision.discs.flat import Flat
from fourseer.vision.profile import MOST_EXAMPLES, Profile, thinned
from fourseer.vision.reading import sides_of

_PROBES = 5


def fitting(profiles: Sequence[Profile], flats: Sequence[Flat]) -> Profile | None:
    """The profile that would be picked for most of `flats`, if any."""
    distances = {
        profile: np.median([profile.likeness(flat).worst for flat in _probes(flats)])
        for profile in profiles
        if profile.examples[0].flat.shape == flats[0].shape
    }
    best = min(distances, key=distances.__getitem__, default=None)
    return best if best and distances[best] < 1 else None


def with_more(profile: Profile, more: Sequence[Example]) -> tuple[Example, ...]:
    """The profile's examples and `more`, whose labels may have X and O either way round."""
    misfits = [profile.likeness(flat).misfit for flat in _probes([one.flat for one in more])]
    if misfits[0] and all(misfits):
        raise InputError(
            f"The pictures show another set than the profile {profile.name} does: "
            f"{misfits[0].value}. Calibrate it under a name of its own."
        )
    agreement = sum(
        (sides_of(Question.about(HeadOn(one.flat), profile).board) * (3 - 2 * one.labels))[
            one.labels > 0
        ].sum()
        for one in more
        if one.taught
    )
    new: list[Example] = []
    for one in more if agreement >= 0 else [one.relettered() for one in more]:
        # A board that stands still must not crowd out what is known.
        if one.taught or all(changed_holes(one.flat, other.flat).any() for other in new):
            new.append(one)
    stride = len(new) // (MOST_EXAMPLES // 2) + 1
    new = [one for index, one in enumerate(new) if one.taught or index % stride == 0]
    # Of the same picture twice, the later counts, unless only the earlier was taught.
    merged = {one.flat.tobytes(): one for one in profile.examples}
    for one in new:
        if one.taught or one.flat.tobytes() not in merged:
            merged[one.flat.tobytes()] = one
    return examples_of(thinned(list(merged.values())))


def _probes(flats: Sequence[Flat]) -> Sequence[Flat]:
    """A few of `flats`, evenly spread."""
    return flats[:: len(flats) // _PROBES + 1]
