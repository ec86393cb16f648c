import numpy as np

import fourseer
from tests.assistant.table import board_of, photo, stage

DARK = np.zeros_like(photo(""))


def names(events):
    return [event.name for event in events]


def test_stills_give_moves_and_the_holes_pixels():
    watcher = fourseer.Watcher()
    assert (watcher.position, watcher.in_doubt, watcher.centres) == (None, True, None)
    watcher.see(photo("4"))
    position, move = (event.to_json() for event in watcher.see(photo("45")))
    fields = {"frame": 1, "time": None, "player": "O", "column": 5, "advised": None}
    assert move == {"event": "move", **fields}
    assert (watcher.position.moves, watcher.in_doubt) == ((3, 4), False)
    assert np.abs(np.array(position["centres"]) - stage().grid.centres).max() < 4
    assert np.allclose(position["centres"], watcher.centres, atol=0.06)


def test_a_board_is_lost_once_and_not_for_a_blink():
    watcher, board = fourseer.Watcher(), photo("4")
    frames = [board] * 8 + [DARK] * 2 + [board] * 4 + [DARK] * 12 + [board] * 4
    events = [event for at, frame in enumerate(frames) for event in watcher.see(frame, at / 4)]
    assert names(events) == ["position", "board_lost", "board_found"]
    assert events[1].frame == 18


def test_new_game_while_the_board_is_lost():
    watcher = fourseer.Watcher()
    watcher.see(photo("4"))
    assert names(watcher.see(DARK)) == ["board_lost"]
    assert watcher.new_game() + watcher.see(DARK) == []
    assert (watcher.position, watcher.in_doubt) == (None, True)
    assert names(watcher.see(photo("4"))) == ["board_found", "position", "new_game"]


def test_a_correction_holds_until_it_is_undone_or_the_game_is_forgotten():
    watcher, picture = fourseer.Watcher(), photo("44")
    watcher.see(picture)
    watcher.tracker.correct((5, 0))
    assert (watcher.see(picture), watcher.position.board) == ([], board_of("441"))
    watcher.new_game()
    assert watcher.position.board == board_of("44")
    for _ in range(3):
        watcher.tracker.correct((5, 0))
    assert watcher.see(picture) == []
    watcher.see(photo("441"))
    assert watcher.position.moves == (3, 3, 0)
