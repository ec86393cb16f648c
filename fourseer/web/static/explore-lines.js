// The best line, and the lines that have been tried.

import { columnsOf } from "./discs.js";
import { $, capitalised, element, write } from "./dom.js";

const drawn = new Map();

export const begins = (line, moves) => moves.every((column, index) => line[index] === column);

const bestLine = ({ advice, board }) => columnsOf(advice?.line ?? "", board[0].length);

// `on.follow` gets a line and how many of its moves to show, and `on.remove` a line's index.
export function showLines(view, chosen, on) {
  const best = [...view.moves, ...bestLine(view)];
  const hasBest = best.length > view.moves.length;
  const context = [view.start, view.first, view.discs, view.moves];
  redraw("best-line", [context, best], () => chips(view, best, on.follow).slice(view.moves.length));
  redraw("lines", [context, view.lines, chosen], () => view.lines.map((_, index) => row(view, index, chosen, on)));
  write("no-line", hasBest ? "" : whyNoLine(view));
  $("show-line").hidden = !hasBest;
  $("think-again").hidden = view.thinking || !view.advice || (hasBest && !hasEstimates(view));
  $("no-lines").hidden = view.lines.length > 0;
}

const hasEstimates = ({ advice }) => advice.verdicts.some((verdict) => verdict && !verdict.proved);

function whyNoLine({ doubtful, legal, thinking, advice }) {
  if (doubtful || !legal) return "It comes once the board is right.";
  if (thinking) return "Thinking…";
  return advice ? "Best play is not proved to the end." : "The game is over.";
}

// Only on news, since the view comes again and again while the engine thinks.
function redraw(id, content, children) {
  const [key, hadFocus] = [JSON.stringify(content), $(id).contains(document.activeElement)];
  if (drawn.get(id) === key) return;
  drawn.set(id, key);
  $(id).replaceChildren(...children());
  $(id).scrollLeft = 0;
  if (hadFocus) ($("lines").querySelector("[aria-current]") ?? $("back")).focus({ preventScroll: true });
}

function chips({ start, first, discs }, line, follow) {
  const before = start.join("").replaceAll(".", "").length;
  return line.map((column, index) => {
    const mark = (first === "X" ? "XO" : "OX")[(before + index) % 2];
    const title = `Move ${before + index + 1}: ${capitalised(discs[mark].name)}, column ${column}`;
    const properties = { title, ariaLabel: title, onclick: () => follow(line, index + 1) };
    return element("li", {}, element("button", properties, element("i", { className: `disc ${mark}` }), column));
  });
}

// The line being followed is shown whole, and each other from where it leaves that one.
function row(view, index, chosen, on) {
  const line = view.lines[index];
  const moves = chips(view, line, on.follow);
  const shared = index === chosen ? 0 : line.findIndex((column, at) => view.lines[chosen][at] !== column);
  if (index === chosen) moves[view.moves.length - 1]?.firstChild.setAttribute("aria-current", "step");
  const gap = shared > 0 ? [element("li", { className: "soft" }, `after ${shared}:`)] : [];
  const ariaLabel = `Delete variation ${index + 1}`;
  return element(
    "li",
    { className: index === chosen ? "chosen" : "" },
    element("ol", { className: "moves" }, ...gap, ...moves.slice(shared)),
    element("button", { className: "remove", ariaLabel, title: "Delete", onclick: () => on.remove(index) }, "×"),
  );
}
