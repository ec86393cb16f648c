// What every board on the pages has in common.

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export const holeClass = (mark) => (mark === "." ? "hole" : `disc ${mark}`);

// Long boards write their moves with spaces, since a column may have two digits.
export const columnsOf = (moves, columns) =>
  (moves.match(columns > 9 ? /\d+/g : /\d/g) ?? []).map(Number);

// The colour of the mark on a disc.
export function inkOn(rgb) {
  const [red, green, blue] = rgb.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  return 0.3 * red + 0.6 * green + 0.1 * blue > 140 ? "#000" : "#fff";
}

export function paint(discs, part = document.body) {
  for (const [mark, { rgb }] of Object.entries(discs)) {
    part.style.setProperty(`--${mark}`, rgb);
    part.style.setProperty(`--on-${mark}`, inkOn(rgb));
  }
}

// Makes the board one stop for the Tab key, within which the arrow keys move. Call it on new holes.
export function steerByArrows(board, columns) {
  const holes = [...board.children];
  const rows = holes.length / columns;
  const stopAt = (stop) => holes.forEach((hole) => (hole.tabIndex = hole === stop ? 0 : -1));
  const within = (value, count) => Math.min(Math.max(value, 0), count - 1);
  stopAt(holes.at(-columns));
  holes.forEach((hole, index) => {
    hole.onfocus = () => stopAt(hole);
    hole.onkeydown = (event) => {
      if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const [down, across] = ARROWS[event.key];
      const row = within(Math.floor(index / columns) + down, rows);
      holes[row * columns + within((index % columns) + across, columns)].focus();
    };
  });
}
