// The board as read, the verdicts above it, and the moves.

import { $, capitalised, element, notify, write } from "./dom.js";
import { control } from "./server.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
let size = { columns: 0, rows: 0 };

export const holeClass = (mark) => (mark === "." ? "hole" : `disc ${mark}`);

// Long boards write their moves with spaces, since a column may have two digits.
export const columnsOf = (moves, columns) =>
  (moves.match(columns > 9 ? /\d+/g : /\d/g) ?? []).map(Number);

export function showBoard(state) {
  if (state.size.columns !== size.columns || state.size.rows !== size.rows) build(state.size);
  const number = (column) => (state.seat === "opposite" ? size.columns + 1 - column : column);
  paint(state.discs);
  showHoles(state, number);
  showVerdicts(state.advice, number);
  showMoves(state, number);
}

function build({ columns, rows }) {
  size = { columns, rows };
  $("table").style.cssText = `--columns: ${columns}; --rows: ${rows}`;
  const holes = Array.from({ length: columns * rows }, (_, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    return element("button", {
      tabIndex: index === columns * (rows - 1) ? 0 : -1,
      onclick: () => correct(row + 1, column + 1),
      onkeydown: (event) => moveFocus(event, row, column),
    });
  });
  $("board").replaceChildren(...holes);
}

// A stray touch while scrolling must not change the game.
function correct(row, column) {
  if ($("board").classList.contains("fixing")) control("correct", { row, column });
  else notify("To change what a hole holds, press “Fix a hole” first.");
}

function moveFocus(event, row, column) {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [down, across] = ARROWS[event.key];
  const within = (value, count) => Math.min(Math.max(value, 0), count - 1);
  const index = within(row + down, size.rows) * size.columns + within(column + across, size.columns);
  [...$("board").children].forEach((hole, at) => (hole.tabIndex = at === index ? 0 : -1));
  $("board").children[index].focus();
}

function paint(discs) {
  for (const [mark, { rgb }] of Object.entries(discs)) {
    const [red, green, blue] = rgb.match(/\w\w/g).map((pair) => parseInt(pair, 16));
    const isLight = 0.3 * red + 0.6 * green + 0.1 * blue > 140;
    document.body.style.setProperty(`--${mark}`, rgb);
    document.body.style.setProperty(`--on-${mark}`, isLight ? "#000" : "#fff");
  }
}

function showHoles({ position, advice, winning_line: line, discs }, number) {
  const markAt = (row, column) => position?.board[row - 1]?.[column - 1] ?? ".";
  $("board").style.setProperty("--next", `var(--${position?.to_move ?? "X"})`);
  $("board").classList.toggle("won", Boolean(line));
  [...$("board").children].forEach((hole, index) => {
    const [row, column] = [Math.floor(index / size.columns) + 1, (index % size.columns) + 1];
    const mark = markAt(row, column);
    const isLowestFree = mark === "." && (row === size.rows || markAt(row + 1, column) !== ".");
    const isNext = isLowestFree && advice?.column === column;
    const wins = line?.some((cell) => cell.row === row && cell.column === column);
    hole.className = `${holeClass(mark)}${isNext ? " next" : ""}${wins ? " winning" : ""}`;
    const content = discs[mark]?.name ?? (isNext ? "empty, play here" : "empty");
    hole.setAttribute("aria-label", `Column ${number(column)}, row ${row}: ${content}`);
  });
}

function showVerdicts(advice, number) {
  const columns = Array.from({ length: size.columns }, (_, index) => index + 1);
  const className = (column) => (advice?.column === column ? "best" : "");
  $("numbers").replaceChildren(
    ...columns.map((column) => element("span", { className: className(column) }, number(column))),
  );
  $("verdicts").replaceChildren(
    ...columns.map((column) => {
      const verdict = advice?.verdicts[column - 1];
      const known = verdict && verdict.outcome !== "unknown";
      const words = known ? `${verdict.proved ? "a" : "probably a"} ${verdict.outcome}` : "no verdict";
      const title = `Column ${number(column)}: ${words}`;
      const item = element("span", { className: className(column), title }, known ? badge(verdict) : "");
      item.setAttribute("role", "listitem");
      item.setAttribute("aria-label", title);
      return item;
    }),
  );
}

function badge({ outcome, proved }) {
  const copy = $("legend").querySelector(`.${outcome}`).cloneNode(true);
  copy.classList.toggle("proved", proved);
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
