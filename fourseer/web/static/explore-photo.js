// The photo that the board was read from, with a ring on each doubtful hole.

import { $ } from "./dom.js";
import { address } from "./server.js";

let drawn = null;

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// `onHole` gets a row and a column, from 1.
export function showPhoto({ photo, doubtful, board }, onHole) {
  $("snapshot").hidden = !photo;
  if (!photo) return;
  if (drawn !== photo.url) draw(photo, onHole);
  const ringed = (doubtful ?? []).map(({ row, column }) => (row - 1) * board[0].length + column - 1);
  $("rings").querySelectorAll("circle").forEach((ring, index) => ring.classList.toggle("doubtful", ringed.includes(index)));
}

function draw({ url, size: [width, height], centres, pitch }, onHole) {
  drawn = url;
  const rings = centres.flatMap((row, above) =>
    row.map(([cx, cy], left) => {
      const ring = shape("circle", { cx, cy, r: 0.47 * pitch });
      ring.onclick = () => onHole(above + 1, left + 1);
      return ring;
    }),
  );
  $("rings").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("rings").replaceChildren(shape("image", { href: address(url), width, height }), ...rings);
}
