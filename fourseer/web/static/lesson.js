// Teaching: the board as read, large, to be put right with taps.

import { showDialog } from "./dialogs.js";
import { paint, steerByArrows } from "./discs.js";
import { $, capitalised, element, notify, write } from "./dom.js";
import { post } from "./server.js";

const NEXT = { ".": "X", X: "O", O: "." };
const HELP = "Tap each hole that is marked wrongly, then confirm.";
let question = null;
let marks = [];
let busy = false;

const namer = (mark) =>
  element(
    "label",
    {},
    element("i", { className: `mark ${mark}` }),
    element("select", { id: `lesson-${mark}`, ariaLabel: `The colour of ${mark}`, onchange: draw }),
  );

document.body.append(
  element(
    "dialog",
    { id: "lesson", ariaLabel: "Teach" },
    element("form", { method: "dialog" }, element("h2", { id: "lesson-title" }), element("button", {}, "Done")),
    element("p", { id: "lesson-text", role: "status" }),
    element("div", { id: "lesson-board", role: "group", ariaLabel: "The board as read" }),
    element(
      "div",
      { id: "lesson-tools" },
      element("p", { id: "lesson-taps", className: "soft" }),
      element("p", { id: "lesson-count", className: "soft" }),
      element("div", { id: "lesson-names" }, namer("X"), namer("O")),
      element(
        "div",
        { className: "buttons" },
        element("button", { id: "lesson-skip", onclick: skip }, "Skip"),
        element("button", { id: "lesson-confirm", className: "primary", onclick: confirm }, "Confirm"),
      ),
    ),
  ),
);

const send = async (fields) => (await post("/api/lesson", JSON.stringify(fields))).json();

// `action` is "begin", or "resume" for the boards of a calibration.
export function openLesson(action) {
  showDialog("lesson");
  if (busy) return; // an answer is still being learned, and the next question follows it
  ask(null);
  write("lesson-title", "Teach");
  step({ action }, "Looking at the board…");
}

export async function keepCorrection() {
  notify("Learning…");
  $("keep-lesson").disabled = true;
  notify((await send({ action: "keep_correction" }).catch((error) => error)).message);
  $("keep-lesson").disabled = false;
}

function skip() {
  step({ action: "skip", question: question.id }, "");
}

function confirm() {
  const board = marks.map((row) => row.join(""));
  const colours = { X: $("lesson-X").value, O: $("lesson-O").value };
  step({ action: "answer", question: question.id, board, colours }, "Learning…");
}

// A refusal leaves the taps as they are, unless the question itself has gone.
async function step(fields, waiting) {
  wait(true);
  tell(waiting);
  try {
    const { message, question: next } = await send(fields);
    ask(next);
    write("lesson-title", next ? "Is this right?" : "All checked");
    tell(message ?? (next ? HELP : "There is no other picture to check."));
    if (message && !$("lesson").open) notify(message);
  } catch (error) {
    if (error.status === 409) ask(null);
    tell(error.message, true);
    if (!$("lesson").open) notify(error.message);
  }
  wait(false);
}

function wait(on) {
  busy = on;
  $("lesson").ariaBusy = on;
  for (const control of $("lesson-tools").querySelectorAll("button, select")) control.disabled = on;
}

function tell(words, refused = false) {
  write("lesson-text", words);
  $("lesson-text").classList.toggle("refused", refused);
}

function ask(next) {
  question = next;
  $("lesson-board").hidden = $("lesson-tools").hidden = !next;
  if (!next) return;
  marks = next.board.map((row) => [...row]);
  $("lesson").style.setProperty("--columns", marks[0].length);
  $("lesson").style.setProperty("--rows", marks.length);
  $("lesson-board").style.backgroundImage = `url("${next.picture}")`;
  const holes = marks.flatMap((row, down) => row.map((_, across) => hole(down, across)));
  $("lesson-board").replaceChildren(...holes);
  steerByArrows($("lesson-board"), marks[0].length);
  for (const mark of "XO") {
    const options = Object.keys(next.swatches).map((name) => new Option(capitalised(name), name));
    $(`lesson-${mark}`).replaceChildren(...options);
    $(`lesson-${mark}`).value = next.colours[mark];
  }
  const others = next.left > 1 ? `${next.left - 1} more to check, if you like.` : "";
  write("lesson-count", `Fourseer is ${Math.floor(100 * next.confidence)}% sure. ${others}`);
  draw();
}

function hole(row, column) {
  return element("button", {
    onclick() {
      if (busy) return;
      marks[row][column] = NEXT[marks[row][column]];
      draw();
    },
  });
}

function draw() {
  const names = { ".": "empty", X: $("lesson-X").value, O: $("lesson-O").value };
  write("lesson-taps", `Taps go through ${names.X} (X), ${names.O} (O) and empty.`);
  const disc = (mark) => ({ rgb: question.swatches[names[mark]] });
  paint({ X: disc("X"), O: disc("O") }, $("lesson"));
  [...$("lesson-board").children].forEach((button, index) => {
    const [row, column] = [Math.floor(index / marks[0].length), index % marks[0].length];
    const mark = marks[row][column];
    const doubted =
      mark === question.board[row][column] &&
      question.doubtful.some((cell) => cell.row === row + 1 && cell.column === column + 1);
    button.className = `${mark === "." ? "" : `mark ${mark}`}${doubted ? " doubted" : ""}`;
    button.ariaLabel = `Column ${column + 1}, row ${row + 1}: ${names[mark]}${doubted ? ", doubtful" : ""}`;
  });
}
