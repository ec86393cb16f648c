import json
from dataclasses import fields
from importlib import import_module

import numpy as np
import pytest
from joblib import parallel_config

from fourseer.vision.discs.network import Network, inputs
from fourseer.vision.onnx_model import OnnxModel
from fourseer.vision.tracking.parameters import Parameters, load_parameters
from training import tracker


@pytest.fixture
def torch():
    for name in ("onnx", "skimage"):
        pytest.importorskip(name, reason="needs the extra `train`")
    return pytest.importorskip("torch", reason="needs the extra `train`")


def test_opencv_reads_every_size_as_pytorch_does(torch):
    from training.discs.model import Model, model_as_onnx

    torch.manual_seed(0)
    model, rng = Model(), np.random.default_rng(0)
    for layer in model.layers:
        torch.nn.init.normal_(layer.nearness, std=0.3)
    shapes = (6, 7), (4, 4), (7, 6), (12, 12)
    flats = [rng.integers(0, 256, (*(16 * np.array(one) + 8), 3), np.uint8) for one in shapes]
    for _ in range(30):  # so that the batch norms have something to fold in
        model(*map(torch.from_numpy, inputs(flats[1][None]).values()))
    network = Network(model_as_onnx(model))
    assert model.training
    for flat in flats:
        holes, board, _ = model.eval()(*map(torch.from_numpy, inputs(flat[None]).values()))
        outputs = network(flat)
        assert outputs.holes.ravel() == pytest.approx(holes.ravel().tolist(), abs=1e-3)
        assert outputs.board == pytest.approx(board.ravel().tolist(), abs=1e-3)


def test_opencv_runs_the_finder_on_any_view_as_pytorch_does(torch):
    from training.finder.model import Finder, finder_as_onnx

    torch.manual_seed(0)
    model = Finder().eval()
    finder = OnnxModel(finder_as_onnx(model), ["lattice"])
    for size in (96, 112), (16, 240):
        view = torch.randn(1, 3, *size)
        assert finder(view=view.numpy())[0] == pytest.approx(model(view).detach().numpy(), abs=1e-4)


@pytest.mark.parametrize("part", ["discs", "finder"])
def test_one_seed_gives_one_network(torch, tmp_path, part):
    train = import_module(f"training.{part}.__main__").train
    with parallel_config(backend="sequential"):
        for name, seed in ("a", 1), ("b", 1), ("c", 2):
            train(tmp_path / f"{name}.onnx", scenes=20 if part == "discs" else 3, seed=seed)
    a, b, c = ((tmp_path / f"{name}.onnx").read_bytes() for name in "abc")
    assert a == b != c
    assert not list(tmp_path.glob("*.part"))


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
