"""A script that can also show what goes wrong at a real table."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fourseer.game.board import Board, Cell, Player
from fourseer.synthetic import paints
from fourseer.synthetic.obstacles import Glare, Hand
from fourseer.synthetic.render import LooseDisc
from fourseer.synthetic.script import HELD_ROW, Moment, Script


class DisturbedScript(Script):
    """With `hand_held`, the camera sways throughout."""

    hand_held = False

    def at(self, time: float) -> Moment:
        moment = super().at(time)
        if not self.hand_held:
            return moment
        hertz, phase = self._tremor[..., 0], self._tremor[..., 1]
        across, down, turn = np.sin(2 * math.pi * hertz * time + phase).mean(axis=1)
        reach = 0.35 * moment.scene.camera.pitch
        return replace(moment, shake=(across * reach, down * reach, turn * 2))

    def behind_a_hand(self, columns: Iterable[int], seconds_each: float = 1.0) -> None:
        """Moves are made while a large hand hides most of the board."""
        rules = self.board.rules
        tips = (self._rng.uniform(-1, 0.5), rules.rows - self._rng.uniform(1.5, 3))
        hand = replace(self._hands[Player.O], fingertips=tips, bearing=355, scale=2.2)
        self._sweep(0.4, self._now(), hand, 1, 0)
        for column in columns:
            self._hold(seconds_each / 2, hands=(hand,))
            self.drop(column, hands=(hand,))
            self._hold(seconds_each / 2, hands=(hand,))
        self._sweep(0.4, self._now(), hand, 0, 1)

    def take_back(self, column: int) -> None:
        """Fingers work the top disc of `column` up and out."""
        row = min(row for row in range(self.board.rules.rows) if self.board[row, column])
        player = self.board[row, column]
        assert player
        hand = replace(self._hands[player], fingertips=(column - 0.5, row))
        self._sweep(0.4, self._now(), hand, 1, 0)
        self._rest(self.board.with_cell((row, column), None))
        after = self._now()

        def lifting(part: float) -> Moment:
            height = row + (HELD_ROW - row) * part
            fingers = replace(hand, fingertips=(column - 0.2, height))
            return replace(after, loose=(LooseDisc(player, column, height),), hands=(fingers,))

        self._add(0.6, lifting)
        self._sweep(0.3, after, replace(hand, fingertips=(column, HELD_ROW)), 0, 1)
        self.to_move = player

    def empty(self) -> None:
        """The slider opens and every disc falls out of the bottom."""
        full, rows = self.board, self.board.rules.rows
        bare = replace(self._now(), board=Board.empty(full.rules))
        discs = [(disc, cell) for cell in full.cells() if (disc := full[cell])]

        def draining(part: float) -> Moment:
            sunk = (LooseDisc(disc, c.column, c.row + rows * part**2) for disc, c in discs)
            return replace(bare, loose=tuple(disc for disc in sunk if disc.row < rows))

        self._add(0.45, draining)
        self._rest(bare.board)

    def glare(self, cell: Cell, seconds: float) -> None:
        self._hold(seconds, glares=(Glare((cell.column, cell.row), 0.65, 1.6),))

    def switch_lamp_on(self) -> None:
        """Brighter, warmer and from elsewhere; the camera's exposure then takes half of it back."""
        light = self.scene.light
        blue, green, red = light.cast
        lit = replace(light, seed=light.seed + 1, cast=(blue * 0.85, green, red * 1.1))
        for gain, seconds in ((1.7, 0.4), (1.3, 0.1)):
            self.scene = replace(self.scene, light=replace(lit, exposure=light.exposure * gain))
            self.wait(seconds)

    def seat_someone(self, shirt: paints.Paint) -> None:
        self.scene = replace(self.scene, room=replace(self.scene.room, shirt=shirt))

    def push(self) -> None:
        """The board slides a column towards the picture's middle and turns by 5 degrees."""
        before, camera = self._now(), self.scene.camera
        side = -math.copysign(camera.pitch, camera.shift[0])

        def sliding(part: float) -> Moment:
            shift = (camera.shift[0] + side * part, camera.shift[1])
            moved = replace(camera, shift=shift, yaw=camera.yaw + 5 * part)
            return replace(before, scene=replace(before.scene, camera=moved))

        self._add(0.4, sliding)
        self.scene = sliding(1).scene

    def turn_round(self) -> None:
        """The board spins on the table until its back faces the camera."""
        before, camera = self._now(), self.scene.camera

        def spinning(part: float) -> Moment:
            # Edge on there is nothing to draw, so the spin skips the middle.
            yaw = camera.yaw + (70 - camera.yaw) * 2 * part
            if part >= 0.5:
                yaw = camera.yaw - (70 + camera.yaw) * 2 * (1 - part)
            scene = replace(before.scene, camera=replace(camera, yaw=yaw))
            return Moment(scene, before.board if part < 0.5 else before.board.mirrored())

        self._add(1.0, spinning)
        self._rest(self.board.mirrored(), ago=0.5)

    def _hold(
        self, seconds: float, hands: tuple[Hand, ...] = (), glares: tuple[Glare, ...] = ()
    ) -> None:
        moment = replace(self._now(), hands=hands, glares=glares)
        self._add(seconds, lambda _: moment)
