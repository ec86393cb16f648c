"""A review as one HTML file that needs no script, font or network."""

from html import escape

from fourseer.assistant.review import Grade, Move, Review
from fourseer.game.board import Board, Cell, Player
from fourseer.game.notation import format_moves
from fourseer.mcts.reasons import capitalised

_PAINTS = {
    "red": "#dc2f2f", "orange": "#f28a1e", "yellow": "#f5c518", "green": "#2fa84f",
    "turquoise": "#22b8b0", "blue": "#2f7de1", "purple": "#8e4fc7", "pink": "#f07ab5",
    "brown": "#8a5a33", "beige": "#dcc59c", "black": "#111111", "grey": "#8c8c8c",
    "white": "#ffffff",
}  # fmt: skip

_STYLE = """
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --soft: #5b6575;
  --line: #c9cfd9; --bad: #b3261e }
@media (prefers-color-scheme: dark) { :root { --page: #14181f; --card: #1e242e; --ink: #e8ecf2;
  --soft: #a3adbd; --line: #4a5464; --bad: #ff8a80 } }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1.5rem 1rem;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere }
h1 { margin: 0 } h2 { margin: 2rem 0 .3rem; font-size: 1.15rem } p { margin: .4rem 0 }
.soft { color: var(--soft) } .error b, .error strong { color: var(--bad) }
.card { background: var(--card); border-radius: .6rem; padding: .8rem; border: 2px solid #0000 }
.card:target { border-color: var(--ink) } .card.error { border-color: var(--bad) }
.story { display: flex; flex-wrap: wrap; gap: 1.2rem; align-items: center; margin-top: 1rem }
.story svg { width: 14rem } .story div { flex: 1 1 16rem }
ol { list-style: none; padding: 0; display: grid; gap: .6rem; font-size: .9rem;
  grid-template-columns: repeat(auto-fill, minmax(11rem, 1fr)) }
svg { display: block; width: 100% } li svg { margin: .3rem 0 }
.chart { overflow-x: auto } .chart svg { min-width: 34rem }
text { fill: var(--soft); font-size: 13px } line { stroke: var(--line) }
.X { fill: var(--X) } .O { fill: var(--O) } .frame { fill: #27407a } .hole { fill: #7f90b8 }
.even { fill: var(--soft) } .bar { stroke: var(--soft) } .estimate { opacity: .4 }
.ring { fill: none; stroke: #fff; stroke-width: 1.3 } .better { stroke-dasharray: 2 1.4 }
.mark { fill: var(--bad); font-weight: 700; font-size: 18px }
"""


def review_page(review: Review) -> str:
    game, turning = review.game, review.turning_point
    paints = [_PAINTS.get(game.names[player]) for player in Player]
    if None in paints or paints[0] == paints[1]:
        paints = [_PAINTS["red"], _PAINTS["yellow"]]
    moves = game.end.moves
    subtitle = f"Moves: {format_moves(moves, game.end.board.rules)}" if moves else ""
    notes = [*(f"{review.tally(player)}." for player in Player), *review.caveats()]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fourseer review: {escape(review.result())}</title>
<style>{_STYLE}:root {{ --X: {paints[0]}; --O: {paints[1]} }}</style>
<h1>{escape(review.result())}</h1>
<p class="soft">{subtitle}</p>
<section class="card story">{_move_picture(turning) if turning else _picture(game.end.board)}
<div><p><strong>{escape(review.story())}</strong></p>
{"".join(f'<p class="soft">{escape(note)}</p>' for note in notes)}</div></section>
<h2>Who was winning</h2>
<p class="soft">With best play after each move. The taller the bar, the nearer the win. A pale bar
is an estimate, and ! marks a move that changed the outcome.</p>
<div class="card chart">{_chart(review)}</div>
<h2>Every move</h2>
<p class="soft">A ring marks the disc played, and a dashed ring a better column.</p>
<ol>
{"".join(_card(move, review) for move in review.moves)}</ol>
</html>
"""


def _chart(review: Review) -> str:
    names, first = review.game.names, review.moves[0].number
    count = review.moves[-1].number - first + 1
    step, middle, reach = min(880 / count, 60), 125, 90
    parts = [
        f'<line x1="0" x2="900" y1="{middle}" y2="{middle}"/>',
        f'<text y="14">{escape(capitalised(names[Player.X]))} winning</text>',
        f'<text y="244">{escape(capitalised(names[Player.O]))} winning</text>',
    ]
    for move in review.moves:
        left, height = 10 + (move.number - first) * step, max(abs(move.lead) * reach, 3)
        top = middle - height * (1 if move.lead > 0 else 0 if move.lead else 0.5)
        kind = f"bar {move.leader or 'even'}{' estimate' * (not move.taken.proved)}"
        centred = f'text-anchor="middle" x="{left + step * 0.4:.1f}"'
        parts.append(
            f'<a href="#move-{move.number}">'
            f"<title>Move {move.number}: {escape(move.standing(names))}</title>"
            f'<rect class="{kind}" x="{left:.1f}" y="{top:.1f}" width="{step * 0.8:.1f}" '
            f'height="{height:.1f}" rx="2"/></a>'
        )
        if move.is_error:
            y = top + height + 18 if move.lead < 0 else top - 6
            mark = "?" if move.grade is Grade.DOUBTFUL else "!"
            parts.append(f'<text class="mark" {centred} y="{y:.1f}">{mark}</text>')
        if step >= 20 or move.number % 5 == 0:
            parts.append(f'<text {centred} y="266">{move.number}</text>')
    return f'<svg viewBox="0 0 900 272" aria-label="Who was winning">{"".join(parts)}</svg>'


def _card(move: Move, review: Review) -> str:
    names = review.game.names
    best = ", ".join(str(column + 1) for column in move.best_columns)
    return (
        f'<li id="move-{move.number}" class="card{" error" * move.is_error}">'
        f"<strong>{move.number}. {escape(capitalised(names[move.player]))}</strong> "
        f"plays {move.column + 1}{_move_picture(move)}"
        f"<b>{capitalised(move.grade)}</b>{'' if move.grade is Grade.BEST else f' (best: {best})'}"
        f'<br><span class="soft">{escape(capitalised(move.standing(names)))}</span></li>\n'
    )


def _move_picture(move: Move) -> str:
    before = move.advice.position.board
    rings = [(before.landing(move.column), "ring")]
    if move.grade is not Grade.BEST:
        rings += [(before.landing(column), "ring better") for column in move.best_columns]
    return _picture(move.board, "".join(_circle(cell, kind) for cell, kind in rings if cell))


def _picture(board: Board, rings: str = "") -> str:
    width, height = board.rules.columns * 10 + 2, board.rules.rows * 10 + 2
    holes = "".join(_circle(cell, board[cell] or "hole") for cell in board.cells())
    return (
        f'<svg viewBox="0 0 {width} {height}" role="img" aria-label="The board">'
        f'<rect class="frame" width="{width}" height="{height}" rx="3"/>{holes}{rings}</svg>'
    )


def _circle(cell: Cell, kind: str) -> str:
    radius = 4.4 if "ring" in kind else 3.7
    return (
        f'<circle class="{kind}" cx="{cell.column * 10 + 6}" cy="{cell.row * 10 + 6}" '
        f'r="{radius}"/>'
    )
