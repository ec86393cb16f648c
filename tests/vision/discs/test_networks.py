from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import parallel_config

from fourseer.vision.discs import gravity
from fourseer.vision.discs.appearance import describe
from fourseer.vision.discs.lessons import render_lessons
from fourseer.vision.discs.model import load_model
from fourseer.vision.discs.perceptron import fit_network, tune_network
from fourseer.vision.discs.samples import Sampler
from fourseer.vision.discs.train import train
from fourseer.vision.discs.variations import mirrored
from tests.assistant.table import photo, stage


@given(st.lists(st.floats(-8, 8), min_size=1, max_size=6))
def test_a_columns_chances_are_those_of_the_fills_that_gravity_allows(odds):
    fills = [fill for fill in product((0, 1), repeat=len(odds)) if list(fill) == sorted(fill)]
    weights = np.exp(np.array(fills) @ odds)
    heights = gravity.height_chances(np.array(odds)[:, None])
    assert gravity.disc_chances(heights)[:, 0] == pytest.approx(weights @ fills / weights.sum())


def test_mirrored_samples_are_those_of_the_mirrored_picture():
    grid, image = stage().grid, photo("11223")
    backwards = replace(grid, homography=grid.homography @ [[-1, 0, 6], [0, 1, 0], [0, 0, 1]])
    wanted = Sampler(backwards).take(image).holes.astype(int)
    assert np.abs(mirrored(Sampler(grid).take(image)).holes - wanted).max() <= 3


def test_a_network_takes_raw_features_and_tuning_starts_where_it_left_off():
    features = np.random.default_rng(0).normal((500, -3), (100, 0.5), (4000, 2)).astype(np.float32)
    labels = (features[:, :1] > 500) ^ (features[:, 1:] > -3)
    network = fit_network(features, labels, (32, 16), 30, 0.0, 0)
    assert ((network(features) > 0) == labels).mean() > 0.95
    few = features[:, 0] > 520  # of another mean and spread, and too few to learn from afresh
    tuned = tune_network(network, features[few][:12], labels[few][:12], 1, 0.0, 0)
    assert ((tuned(features) > 0) == labels).mean() > 0.93


def test_training_writes_a_model_that_has_learned_something(tmp_path):
    with parallel_config(backend="sequential"):
        train(tmp_path / "model.npz", scenes=40, seed=1)
    unseen = render_lessons(range(10**9, 10**9 + 15))
    odds = load_model(tmp_path / "model.npz").judge(describe(unseen.samples))[..., 0]
    discs = unseen.contents > 0
    assert (odds > 0)[discs].mean() + (odds < 0)[~discs].mean() > 1.5  # guessing scores 1
