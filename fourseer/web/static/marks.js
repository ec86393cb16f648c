// What the coach points at, drawn over the holes of any board on the page.

import { element } from "./dom.js";

export function showMarks(board, columns, marks) {
  const at = ({ row, column }) => board.children[(row - 1) * columns + column - 1];
  const add = (place, className, text = "") => at(place)?.append(element("i", { className }, text));
  [...board.children].forEach((hole, index) => {
    hole.replaceChildren();
    hole.classList.toggle("look", marks.columns.includes((index % columns) + 1));
  });
  for (const disc of marks.drop) add(disc, `pointer drop ${disc.player}`);
  for (const disc of marks.threats) add(disc, `pointer threat ${disc.player}`);
  marks.line.forEach((disc, index) => add(disc, `pointer step ${disc.player}`, index + 1));
  for (const hole of marks.remove) add(hole, "pointer remove", "×");
}
