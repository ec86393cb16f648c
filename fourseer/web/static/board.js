// The board as read, the verdicts above it, and the moves.

import { columnsOf, holeClass, paint, steerByArrows } from "./discs.js";
import { $, capitalised, element, write } from "./dom.js";
import { chooseDisc } from "./fixing.js";
import { showMarks } from "./marks.js";
import { control } from "./server.js";
import { isAdvising } from "./settings.js";

const NO_MARKS = { threats: [], line: [], drop: [], remove: [], columns: [] };
let size = { columns: 0, rows: 0 };
let simulated = null; // the state, while the board is the simulated one

export function showBoard(state) {
  const { advice, coaching, marks, remark } = state;
  simulated = state.source.kind === "sim" ? state : null;
  if (state.size.columns !== size.columns || state.size.rows !== size.rows) build(state.size);
  const number = (column) => (state.seat === "opposite" ? size.columns + 1 - column : column);
  document.body.classList.toggle("no-verdicts", !isAdvising(coaching));
  $("table").classList.toggle("provisional", advice?.final === false);
  $("table").classList.toggle("in-line", marks?.line.length > 0);
  $("best-line").disabled = !advice?.line;
  $("best-line").ariaPressed = remark === "line";
  $("fix").disabled = !(state.position || state.unsure);
  $("flip").disabled = !state.position || Boolean(state.unsure);
  paint(state.discs);
  showHoles(state, number);
  showMarks($("board"), size.columns, marks ?? NO_MARKS);
  showVerdicts(advice, number);
  showMoves(state, number);
}

// The buttons are made once, so that a new state never takes the focus from one.
function build({ columns, rows }) {
  size = { columns, rows };
  const each = (length, make) => Array.from({ length }, (_, index) => make(index));
  $("table").style.cssText = `--columns: ${columns}; --rows: ${rows}`;
  const hole = (index) => {
    const place = { row: Math.floor(index / columns) + 1, column: (index % columns) + 1 };
    return element("button", { onclick: (event) => press(event.currentTarget, place) });
  };
  const verdict = (index) => element("button", { onclick: () => control("explain", { column: index + 1 }) });
  $("board").replaceChildren(...each(columns * rows, hole));
  $("verdicts").replaceChildren(...each(columns, verdict));
  $("numbers").replaceChildren(...each(columns, () => element("span")));
  steerByArrows($("board"), columns);
}

function press(hole, place) {
  if (simulated && $("fix").ariaPressed !== "true") control("drop", { column: place.column });
  else chooseDisc(hole, place);
}

$("video").onclick = ({ target: canvas, offsetX }) => {
  const across = simulated?.position?.centres?.[0].map(([x]) => x);
  if (!across) return;
  const scale = Math.min(canvas.clientWidth / canvas.width, canvas.clientHeight / canvas.height);
  const x = (offsetX - canvas.clientWidth / 2) / scale + canvas.width / 2;
  const gaps = across.map((centre) => Math.abs(centre - x));
  const nearest = Math.min(...gaps);
  if (nearest < Math.abs(across[1] - across[0])) control("drop", { column: gaps.indexOf(nearest) + 1 });
};

function showHoles({ position, unsure, doubtful, advice, winning_line: line, discs }, number) {
  const markAt = (row, column) => (unsure ?? position)?.board[row - 1]?.[column - 1] ?? ".";
  $("board").style.setProperty("--next", `var(--${position?.to_move ?? "X"})`);
  $("board").classList.toggle("won", Boolean(line));
  [...$("board").children].forEach((hole, index) => {
    const [row, column] = [Math.floor(index / size.columns) + 1, (index % size.columns) + 1];
    const mark = markAt(row, column);
    const isLowestFree = mark === "." && (row === size.rows || markAt(row + 1, column) !== ".");
    const isNext = isLowestFree && advice?.column === column;
    const isHere = (cell) => cell.row === row && cell.column === column;
    const [wins, isDoubted] = [line?.some(isHere), doubtful.some(isHere)];
    hole.className = `${holeClass(mark)}${isNext ? " next" : ""}${wins ? " winning" : ""}${isDoubted ? " doubtful" : ""}`;
    Object.assign(hole.dataset, { mark, name: `Column ${number(column)}, row ${row}` });
    hole.ariaLabel = `${hole.dataset.name}: ${discs[mark]?.name ?? (isNext ? "empty, play here" : "empty")}${isDoubted ? ", in doubt" : ""}`;
  });
}

function showVerdicts(advice, number) {
  [...$("verdicts").children].forEach((button, index) => {
    const [verdict, moves, label] = [advice?.verdicts[index], advice?.moves_to_win[index], $("numbers").children[index]];
    const isKnown = Boolean(verdict) && verdict.outcome !== "unknown";
    const distance = moves ? `in ${moves}` : "";
    const words = isKnown ? `${verdict.proved ? "a" : "probably a"} ${verdict.outcome} ${distance}`.trim() : "no verdict";
    label.textContent = number(index + 1);
    button.className = label.className = advice?.column === index + 1 ? "best" : "";
    button.disabled = !verdict;
    button.ariaLabel = `Column ${label.textContent}: ${words}. Why?`;
    button.replaceChildren(isKnown ? badge(verdict) : "", element("small", {}, distance));
  });
}

function badge({ outcome, proved }) {
  const copy = $("legend").querySelector(proved ? `.${outcome}` : ".estimate").cloneNode(true);
  copy.querySelector("use").setAttribute("href", proved ? `#${outcome}` : `#maybe-${outcome}`);
  return copy;
}

function showMoves({ position, discs }, number) {
  const turns = position?.first === "O" ? "OX" : "XO";
  const moves = columnsOf(position?.moves ?? "", size.columns).map((column, index) => {
    const mark = turns[index % 2];
    const title = `Move ${index + 1}: ${capitalised(discs[mark].name)}, column ${number(column)}`;
    return element("li", { title }, element("i", { className: holeClass(mark) }), number(column));
  });
  $("moves").replaceChildren(...moves);
  $("no-moves").hidden = moves.length > 0;
  const unseen = position?.problems.length ? "No game leads to this board." : "Their order was not seen.";
  write("no-moves", position?.moves === null ? unseen : "None yet.");
}
