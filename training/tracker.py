"""Fits the filter's parameters to rendered games: `python -m training.tracker`.

Each game goes through the watcher once. Its readings are then played to the tracker again for each
set of parameters that is tried, starting from the shipped ones.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer
from joblib import Parallel, delayed

from fourseer.core.files import write_bytes
from fourseer.session.events import Settled
from fourseer.session.keeper import Keeper
from fourseer.session.table import Table
from fourseer.synthetic.film import Film
from fourseer.vision.reading import Reading
from fourseer.vision.tracking.parameters import SHIPPED, Parameters, load_parameters
from training.games import StagedGame, TrackingScore, score_game, seeded_game

_RATES = (4, 4, 12)  # frames a second, by seed
_HARDNESS = (0.4, 0.7)
_STEP = 1.4  # the factor by which a parameter is tried larger and smaller
_EASY = 12  # games that went well, and are played with those that did not in a trial's first test
_WORTHWHILE = 0.4  # a smaller gain is only luck


def readings_of(seed: int) -> list[Reading]:
    cv2.setNumThreads(1)
    watcher, readings = Table(), []
    for frame in Film.of(game_of(seed).script, _RATES[seed % len(_RATES)]):
        watcher.follow(frame)
        assert watcher.reading
        readings.append(watcher.reading)
    return readings


def game_of(seed: int) -> StagedGame:
    return seeded_game(seed, _HARDNESS[seed % len(_HARDNESS)])[0]


def score_of(game: StagedGame, readings: list[Reading], parameters: Parameters) -> TrackingScore:
    keeper = Keeper(parameters=parameters)
    events = [event for reading in readings for event in keeper.update(reading)]
    return score_game(game, [event for event in events if isinstance(event, Settled)])


def loss_of(game: StagedGame, score: TrackingScore) -> float:
    """A failed game costs 1 or more, and a move reported half a second late 0.02."""
    missed = len(game.script.rests) - 1 - len(score.lags)
    faults = (not score.exact) + (not score.ends_right) + 0.5 * min(len(score.false), 4)
    return faults + 0.05 * min(missed, 6) + 0.04 * sum(np.clip(score.lags, 0, 1))


def fit(films: dict[int, list[Reading]], rounds: int, report: Callable[[str], None]) -> Parameters:
    games = {seed: game_of(seed) for seed in films}

    def losses(parameters: Parameters, seeds: list[int]) -> dict[int, float]:
        return {s: loss_of(games[s], score_of(games[s], films[s], parameters)) for s in seeds}

    best = load_parameters()
    known = losses(best, list(films))
    report(f"Loss {sum(known.values()):.2f} at the start")
    for name in [one.name for one in fields(best)] * rounds:
        ranked = sorted(known, key=known.__getitem__, reverse=True)
        sample = ranked[: sum(loss > 0.45 for loss in known.values()) + _EASY]
        for factor in (_STEP, 1 / _STEP):
            trial = replace(best, **{name: round(getattr(best, name) * factor, 3)})
            found = losses(trial, sample)
            if sum(found.values()) > sum(known[seed] for seed in sample) - _WORTHWHILE:
                continue
            found |= losses(trial, ranked[len(sample) :])
            if sum(found.values()) <= sum(known.values()) - _WORTHWHILE:
                best, known = trial, found
                report(f"Loss {sum(known.values()):.2f} with {name} {getattr(best, name)}")
                break
    return best


def train(
    out: Annotated[Path, typer.Option(metavar="FILE")] = SHIPPED,
    games: Annotated[int, typer.Option(min=1, max=5000, help="Seeds from 0.")] = 240,
    rounds: Annotated[int, typer.Option(min=1, max=20)] = 1,
) -> None:
    """Render games, fit the parameters one at a time, and write them."""
    recorded = Parallel(n_jobs=-1)(map(delayed(readings_of), range(games)))
    best = fit(dict(enumerate(recorded)), rounds, lambda line: typer.echo(line, err=True))
    write_bytes(out, (json.dumps(asdict(best), indent=2) + "\n").encode())


if __name__ == "__main__":
    typer.run(train)
