// The position as a link, as moves and as a picture.

import { showDialog } from "./dialogs.js";
import { inkOn } from "./discs.js";
import { $, capitalised, write } from "./dom.js";
import { current } from "./explore-position.js";

const HOLE = 72; // pixels from one to the next
const EDGE = 16;
const CAPTION = 84;
let canvas = null;

function showShare() {
  const view = current();
  if (!view) return;
  const hasMoves = view.game !== null;
  $("link-text").value = `${location.origin}${location.pathname}?${view.address}`;
  $("moves-text").value = hasMoves ? view.game : view.board.join("/");
  write("moves-label", hasMoves ? movesLabel(view) : "The board, as no moves are known to lead to it");
  write("copy-moves", hasMoves ? "Copy moves" : "Copy board");
  tell("");
  canvas = diagram(view);
  $("diagram").src = $("save-picture").href = canvas.toDataURL();
  showDialog("share");
}

function tell(words) {
  write("share-status", words);
  $("share").scrollTop = 0;
}

function movesLabel({ start, first, discs }) {
  const order = /[XO]/.test(start.join("")) ? " in one possible order" : "";
  return `Moves${order}, ${discs[first].name} first`;
}

// Browsers keep the clipboard from pages on plain HTTP, where the older command still works.
async function copyText(field, name) {
  if (!field.value) return tell("There are no moves yet.");
  field.focus();
  field.setSelectionRange(0, field.value.length);
  const older = () => document.execCommand("copy");
  const copied = navigator.clipboard ? await navigator.clipboard.writeText(field.value).then(() => true, older) : older();
  tell(copied ? `Copied the ${name}.` : "This browser will not copy it for you. It is selected: copy it as you would any text.");
}

async function copyPicture() {
  try {
    // Safari wants the item made during the tap, so it is given a promise of the picture.
    const png = new Promise((done) => canvas.toBlob(done));
    await navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
    tell("Copied the picture.");
  } catch {
    tell("This browser will not copy it for you. Press Save picture, or hold or right-click the picture.");
  }
}

function diagram(view) {
  const { board, discs } = view;
  const [width, height] = [board[0].length, board.length].map((count) => count * HOLE + 2 * EDGE);
  const picture = Object.assign(document.createElement("canvas"), { width, height: height + CAPTION });
  const pen = picture.getContext("2d");
  const middle = (number) => EDGE + (number - 0.5) * HOLE;
  pen.fillStyle = "#1d4299";
  pen.fillRect(0, 0, picture.width, picture.height);
  board.forEach((marks, above) =>
    [...marks].forEach((mark, left) => drawHole(pen, middle(left + 1), middle(above + 1), mark, discs[mark]?.rgb)),
  );
  for (const [cells, colour] of [[view.winning_line, "#fff"], [view.doubtful, "#ffbe3c"]]) {
    for (const { row, column } of cells ?? []) ring(pen, middle(column), middle(row), 0.45 * HOLE, colour);
  }
  Object.assign(pen, { fillStyle: "#c9d6f5", textAlign: "center", font: "22px system-ui, sans-serif" });
  for (let column = 1; column <= board[0].length; column++) pen.fillText(column, middle(column), height + 10);
  Object.assign(pen, { fillStyle: "#fff", font: "bold 28px system-ui, sans-serif" });
  pen.fillText(caption(view), width / 2, height + 58, width - 2 * EDGE);
  return picture;
}

// It gives no advice away, so that the picture can be set as a puzzle.
const caption = ({ to_move: mover, doubtful, discs, status }) =>
  mover && !doubtful ? `${capitalised(discs[mover].name)} to move` : status.headline;

function ring(pen, x, y, radius, colour) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: 5 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

function drawHole(pen, x, y, mark, rgb) {
  pen.fillStyle = rgb ?? "#0f2354";
  pen.beginPath();
  pen.arc(x, y, 0.44 * HOLE, 0, 2 * Math.PI);
  pen.fill();
  if (!rgb) return;
  pen.globalAlpha = 0.6;
  pen.fillStyle = inkOn(rgb);
  if (mark === "O") ring(pen, x, y, 0.16 * HOLE, inkOn(rgb));
  else pen.fill(new Path2D(`M${x} ${y - 13}l12 21h-24z`));
  pen.globalAlpha = 1;
}

$("show-share").onclick = showShare;
$("copy-link").onclick = () => copyText($("link-text"), "link");
$("copy-moves").onclick = () => copyText($("moves-text"), current().game === null ? "board" : "moves");
$("copy-picture").onclick = copyPicture;
