"""The bar along the picture's edge: the status, then the keys and what the badges mean."""

from functools import lru_cache
from typing import TypeAlias

from fourseer.app.overlay.sprites import (
    AMBER,
    GREY,
    INK,
    WHITE,
    Bgr,
    Sketch,
    Sprite,
    detail_for,
    text_width,
    wrap,
)
from fourseer.app.overlay.verdicts import sketch_badge
from fourseer.mcts.advice import Outcome, Verdict
from fourseer.session.captions import Caption, Tone

Keys: TypeAlias = tuple[tuple[str, str], ...]  # each key, and what it does

_LEGEND = (
    (Verdict(Outcome.WIN, True), "win"),
    (Verdict(Outcome.DRAW, True), "draw"),
    (Verdict(Outcome.LOSS, True), "loss"),
    (Verdict(Outcome.DRAW, False), "estimate"),
)
_MARGIN, _HEADLINE, _DETAIL, _SMALL = 10, 20, 12.5, 11
_STATUS_ROW, _DETAIL_ROW, _SMALL_ROW = 32, 14.5, 16
_LEAST_DETAIL_WIDTH = 190


@lru_cache(maxsize=8)
def status_bar(
    caption: Caption, disc: Bgr | None, keys: Keys, legend: bool, width: int, unit: float
) -> Sprite:
    margin, right = _MARGIN * unit, width - _MARGIN * unit
    warning = caption.tone is Tone.WARNING
    left = margin + (26 * unit if disc or warning else 0)
    headline = _HEADLINE * unit
    headline *= min(max((right - left) / max(text_width(caption.headline, headline), 1), 0.3), 1)
    beside = left + text_width(caption.headline, headline) + 14 * unit
    fits_beside = right - beside >= _LEAST_DETAIL_WIDTH * unit
    detail_left = beside if fits_beside else margin
    lines = wrap(caption.detail, _DETAIL * unit, right - detail_left, most=6)
    if fits_beside:
        status_height = max(_STATUS_ROW, _DETAIL_ROW * len(lines) + 3) * unit
        detail_top = (status_height - _DETAIL_ROW * unit * len(lines)) / 2
    else:
        detail_top = (_STATUS_ROW - 4) * unit
        status_height = detail_top + (_DETAIL_ROW * len(lines) + 4) * unit
    key_places = _flow([_key_width(*key, unit) for key in keys], margin, right, 11 * unit)
    small_rows = key_places[-1][1] + 1 if keys else int(legend)
    used = key_places[-1][0] + _key_width(*keys[-1], unit) if keys else margin
    if legend and keys and small_rows == 1 and _legend_left(right, unit) < used + 8 * unit:
        small_rows, used = 2, margin  # a profile's name has taken its place
    height = status_height + _SMALL_ROW * unit * small_rows

    sketch = Sketch(width, height, detail_for(_HEADLINE * unit))
    sketch.box((0, 0, width, height + 1), 0, INK, 0.88)
    middle = (status_height if fits_beside else _STATUS_ROW * unit) / 2
    _sketch_emblem(sketch, margin + 9.5 * unit, middle, disc, warning, unit)
    sketch.text(left, middle, caption.headline, headline, AMBER if warning else WHITE, True)
    for row, line in enumerate(lines):
        sketch.text(
            detail_left, detail_top + _DETAIL_ROW * unit * (row + 0.5), line, _DETAIL * unit
        )

    small = _SMALL * unit
    for (key, action), (x, row) in zip(keys, key_places, strict=True):
        y = status_height + _SMALL_ROW * unit * (row + 0.4)
        sketch.text(x, y, key, small, WHITE, bold=True)
        sketch.text(x + text_width(key, small) + 4 * unit, y, action, small, GREY)
    if legend:
        _sketch_legend(sketch, used, right, height - _SMALL_ROW * unit * 0.6, unit)
    return sketch.finish()


def _key_width(key: str, action: str, unit: float) -> float:
    return text_width(key + action, _SMALL * unit) + 4 * unit


def _flow(widths: list[float], left: float, right: float, gap: float) -> list[tuple[float, int]]:
    """The left edge and the row of each item."""
    places, x, row = [], left, 0
    for width in widths:
        if x + width > right and x > left:
            x, row = left, row + 1
        places.append((x, row))
        x += width + gap
    return places


def _sketch_emblem(
    sketch: Sketch, x: float, y: float, disc: Bgr | None, warning: bool, unit: float
) -> None:
    if disc:
        sketch.dot(x, y, 9.5 * unit, WHITE)
        sketch.dot(x, y, 8.2 * unit, disc)
    elif warning:
        sketch.box((x - 9 * unit, y - 9 * unit, x + 9 * unit, y + 9 * unit), 4 * unit, AMBER)
        sketch.stroke([(x, y - 4.5 * unit), (x, y + unit)], 2.6 * unit, INK)
        sketch.dot(x, y + 5 * unit, 1.5 * unit, INK)


def _legend_widths(unit: float) -> list[float]:
    return [text_width(word, _SMALL * unit) + 21 * unit for _, word in _LEGEND]


def _legend_left(right: float, unit: float) -> float:
    return right + 6 * unit - sum(_legend_widths(unit))


def _sketch_legend(sketch: Sketch, left: float, right: float, y: float, unit: float) -> None:
    """Left out where the keys leave no room."""
    small, badge = _SMALL * unit, 12 * unit
    x = _legend_left(right, unit)
    if x < left + 8 * unit:
        return
    for (verdict, word), width in zip(_LEGEND, _legend_widths(unit), strict=True):
        sketch_badge(sketch, x, y - badge / 2, badge, verdict)
        sketch.text(x + badge + 3 * unit, y, word, small, GREY)
        x += width
