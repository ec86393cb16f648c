// The board, and each column's score above it.

import { holeClass, steerByArrows } from "./discs.js";
import { $, element } from "./dom.js";

const SIGNS = { win: "+", loss: "−", draw: "" };
const isAt = (row, column) => (cell) => cell.row === row && cell.column === column;
let size = "";

// `on.hole` gets a row and a column, and `on.column` a column, all from 1.
export function showBoard(view, { editing, showsLine }, on) {
  const [rows, columns] = [view.board.length, view.board[0].length];
  const line = showsLine ? view.marks.line : [];
  if (size !== `${columns}x${rows}`) build(rows, columns, on);
  $("desk").classList.toggle("editing", editing);
  $("desk").classList.toggle("unproved", !isProved(view));
  $("holes").classList.toggle("won", Boolean(view.winning_line));
  $("holes").style.setProperty("--next", `var(--${view.to_move ?? "X"})`);
  [...$("holes").children].forEach((hole, index) =>
    showHole(hole, Math.floor(index / columns) + 1, (index % columns) + 1, view, line),
  );
  [...$("scores").children].forEach((button, index) => showScore(button, index + 1, view));
}

export function dropLastDisc(view) {
  const disc = $("holes").querySelector(".last .disc");
  if (!disc || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const rows = topOf(view.board, view.moves.at(-1)) - 1;
  disc.animate({ translate: [`0 ${-112 * rows}%`, "0 0"] }, { duration: 90 * Math.sqrt(rows), easing: "ease-in" });
}

// The row of a column's top disc, or the one under the board.
const topOf = (board, column) =>
  board.findIndex((row) => row[column - 1] !== ".") + 1 || board.length + 1;

// What a column's score says: its kind, its two lines, and all that in words.
function scoreOf({ advice }, column) {
  const verdict = advice?.verdicts[column - 1];
  if (!verdict) return { kind: "", large: "", small: "", words: "" };
  const [score, moves, visits] = [advice.scores, advice.moves_to_win, advice.visits].map((all) => all[column - 1]);
  const { outcome } = verdict;
  if (!verdict.proved) {
    const share = visits ? `${Math.round((100 * advice.wins[column - 1]) / visits)}%` : "?";
    const words = visits ? `not proved, ${share} of trial games won` : "not proved";
    return { kind: "estimate", large: share, small: visits ? "guess" : "", words };
  }
  const large = `${SIGNS[outcome]}${score === null ? "" : Math.abs(score)}`;
  const words = `a ${outcome}${moves ? ` in ${moves}` : ""}${score === null ? "" : `, score ${large}`}`;
  return { kind: outcome, large, small: moves ? `in ${moves}` : outcome, words };
}

const isProved = ({ advice }) => Boolean(advice?.final && advice.verdicts[advice.column - 1].proved);

function build(rows, columns, on) {
  size = `${columns}x${rows}`;
  const numbers = Array.from({ length: columns }, (_, index) => index + 1);
  const holes = Array.from({ length: rows }, (_, above) =>
    numbers.map((column) => {
      // A click leaves the focus where it was, or the arrow keys would stop stepping.
      const onmousedown = (event) => $("desk").classList.contains("editing") || event.preventDefault();
      const onclick = () => on.hole(above + 1, column);
      return element("button", { onclick, onmousedown }, element("i"), element("b"));
    }),
  );
  const scores = numbers.map((column) =>
    element("button", { onclick: () => on.column(column) }, element("span"), element("small")),
  );
  $("desk").style.cssText = `--columns: ${columns}; --rows: ${rows}`;
  $("holes").replaceChildren(...holes.flat());
  $("scores").replaceChildren(...scores);
  $("labels").replaceChildren(...numbers.map((column) => element("span", {}, column)));
  steerByArrows($("holes"), columns);
}

function showHole(hole, row, column, view, line) {
  const [mark, here, top] = [view.board[row - 1][column - 1], isAt(row, column), topOf(view.board, column)];
  const step = line.findIndex(here);
  const threats = line.length ? [] : view.marks.threats.filter(here).map(({ player }) => player);
  const states = {
    doubtful: view.doubtful?.some(here),
    advised: !line.length && view.advice?.column === column && row === top - 1,
    winning: view.winning_line?.some(here),
    last: view.moves.at(-1) === column && row === top,
  };
  const [disc, note] = hole.children;
  hole.className = ["hole", ...Object.keys(states).filter((name) => states[name])].join(" ");
  disc.className = mark === "." ? "" : holeClass(mark);
  note.className = step >= 0 ? `step ${line[step].player}` : threats.length ? `threat ${threats.join(" ")}` : "";
  note.textContent = step >= 0 ? step + 1 : "";
  const content = view.discs[mark]?.name ?? "empty";
  hole.ariaLabel = `Column ${column}, row ${row}: ${content}${states.doubtful ? ", in doubt" : ""}`;
}

function showScore(button, column, view) {
  const { kind, large, small, words } = scoreOf(view, column);
  const isBest = view.advice?.column === column;
  button.className = `score ${kind}${isBest ? " best" : ""}`;
  button.ariaDisabled = !view.playable.includes(column);
  button.title = button.ariaLabel = `Play column ${column}${words && `: ${words}`}${isBest ? ", advised" : ""}`;
  button.firstChild.textContent = large;
  button.lastChild.textContent = small;
}
