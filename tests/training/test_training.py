import json
from dataclasses import fields

import numpy as np
import pytest
from joblib import parallel_config

from fourseer.vision.discs.flat import LOG_LEVELS
from fourseer.vision.discs.network import Network, load_network
from fourseer.vision.tracking.parameters import Parameters, load_parameters
from training import tracker

NO_EXTRA = "needs the extra `train`"


@pytest.mark.parametrize("shape", [(6, 7), (4, 4), (12, 12)], ids=str)
def test_numpy_computes_what_pytorch_trains(shape):
    torch = pytest.importorskip("torch", reason=NO_EXTRA)
    from training.model import Model

    torch.manual_seed(0)
    model = Model()
    for layer in model.layers:
        torch.nn.init.normal_(layer.nearness, std=0.3)
    flat = np.random.default_rng(0).integers(0, 256, (*(16 * np.array(shape) + 8), 3), np.uint8)
    logs = torch.tensor(LOG_LEVELS[flat][None])
    for _ in range(30):  # so that the batch norms have something to fold in
        model(logs)
    holes, board = (one.detach().numpy()[0] for one in model.eval()(logs))
    outputs = Network.of(model.arrays())(flat)
    assert outputs.holes.reshape(holes.shape) == pytest.approx(holes, abs=0.01)
    assert outputs.board == pytest.approx(board, abs=0.01)


def test_one_seed_gives_one_network(tmp_path):
    pytest.importorskip("torch", reason=NO_EXTRA)
    pytest.importorskip("skimage", reason=NO_EXTRA)
    from training.network import train

    with parallel_config(backend="sequential"):
        for name in "ab":
            train(tmp_path / f"{name}.npz", scenes=20, seed=1)
    one, other = (load_network(tmp_path / f"{name}.npz").weights for name in "ab")
    assert one.keys() == load_network().weights.keys()
    assert all(np.array_equal(one[name], other[name]) for name in one)


def test_fitting_mends_a_detuned_filter(tmp_path, monkeypatch):
    slow = {**vars(load_parameters()), "move": 0.9}
    (tmp_path / "slow.json").write_text(json.dumps(slow))
    monkeypatch.setattr(tracker, "load_parameters", lambda: load_parameters(tmp_path / "slow.json"))
    monkeypatch.setattr(
        tracker, "fields", lambda _: [f for f in fields(Parameters) if f.name == "move"]
    )
    monkeypatch.setattr(tracker, "_WORTHWHILE", 0.01)
    with parallel_config(backend="sequential"):
        tracker.train(tmp_path / "fitted.json", games=1, rounds=2)
    assert load_parameters(tmp_path / "fitted.json").move < 0.9
