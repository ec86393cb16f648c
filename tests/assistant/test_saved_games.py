import errno
import os

import pytest

from fourseer.assistant.saved_games import SavedGames
from fourseer.game.notation import format_moves
from fourseer.vision.events import Warned
from tests.vision.tracking.table import O, Table, X, board


def saved_moves():
    records = [record for _, record in SavedGames().newest_first()]
    return sorted("?" if one.moves is None else format_moves(one.moves) for one in records)


def keep(table, games=None):
    games = games or SavedGames()
    return [warning for event in table.events for warning in games.keep([event])]


def restart(*shown):
    table, games = Table(), SavedGames()
    games.resume(table.tracker)
    for moves in shown:
        table.show(moves)
    keep(table, games)
    return table


def test_the_file_is_up_to_date_after_every_move(data_folder):
    games = SavedGames()
    for count, event in enumerate(Table().play("4453").events):
        games.keep([event])
        assert saved_moves() == ["4453"[:count]] * (count > 0)
    assert len(list((data_folder / "games").iterdir())) == 1


def test_clearing_the_board_disc_by_disc_keeps_the_game():
    table = Table().play("4453")
    for moves in ("445", "44", "4", "", "1", "12"):
        table.show(moves, 3)
    keep(table)
    assert saved_moves() == ["12", "4453"]


def test_an_illegal_board_is_kept_beside_the_game():
    foul = board("44").drop(0, O)
    keep(Table().play("44").show(foul))
    ((_, record),) = SavedGames().newest_first()
    assert (record.moves, record.board) == ((3, 3), foul)
    assert restart(foul, "44", "445").moves == ["illegal", "44", "445"]


@pytest.mark.parametrize("now", ["413562", "4135627", "41356271", "475326"])
def test_a_restart_resumes_a_board_that_still_matches(now):
    keep(Table().play("413562"))
    assert restart(now).moves == [now]
    assert saved_moves() == [now]


def test_a_restart_remembers_who_started():
    keep(Table().play("1234", first=O))
    settled = restart(board("1234", O)).tracker.settled
    assert (settled.position.to_move, settled.turn_assumed) == (O, False)


def test_another_board_starts_another_game():
    keep(Table().play("4", first=O))
    settled = restart(board("412365", O)).tracker.settled
    assert (settled.first, settled.turn_assumed) == (X, True)
    assert saved_moves() == ["4", "?"]


def test_a_damaged_file_is_passed_over(data_folder):
    keep(Table().play("4135"))
    (data_folder / "games" / "game-broken.json").write_text("{")
    assert restart("4135").moves == ["4135"]


def test_a_full_disk_warns_once_and_loses_nothing(data_folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    games, events = SavedGames(), Table().play("4453").show("", 2).show("1").events
    games.keep(events[:3])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        (warning,) = [warning for event in events[3:-1] for warning in games.keep([event])]
    assert isinstance(warning, Warned)
    assert "No space left" in warning.message
    assert saved_moves() == ["44"]
    assert games.keep(events[-1:]) == []
    assert saved_moves() == ["1", "4453"]
    assert len(list((data_folder / "games").iterdir())) == 2
