// Puzzles on the page itself, with no camera.

import { holeClass } from "./discs.js";
import { $, element, keepingFocus, notify, write } from "./dom.js";
import { showMarks } from "./marks.js";
import { address, post, request } from "./server.js";
import { say } from "./speech.js";

let isBusy = false;
let running = null; // the choice that the open puzzle came from, as JSON

function choice() {
  return { grade: Number($("puzzle-grade").value) || null, name: $("puzzle-name").value.trim() };
}

// Under an open puzzle, there is something to start only once the choice is changed.
function offerStart() {
  $("puzzle-start").hidden = JSON.stringify(choice()) === running;
}

function showChoice(puzzle) {
  const now = puzzle && JSON.stringify({ grade: puzzle.grade, name: puzzle.name ?? "" });
  if (puzzle && now !== running) {
    $("puzzle-grade").value = puzzle.grade ?? "";
    $("puzzle-name").value = puzzle.name ?? "";
  }
  running = now;
  offerStart();
}

async function act(action, fields = {}) {
  if (isBusy) return;
  isBusy = true;
  $("practice").ariaBusy = true;
  try {
    const { puzzle } = await (await post("/api/practice", JSON.stringify({ action, ...fields }))).json();
    keepingFocus(() => show(puzzle));
    if (puzzle.say) say(puzzle.say);
  } catch (error) {
    notify(error.message);
  }
  isBusy = false;
  $("practice").ariaBusy = false;
}

export async function refreshPuzzle() {
  const answer = await request(address("/api/practice")).then((found) => found.json(), () => null);
  if (answer) show(answer.puzzle);
}

function show(puzzle) {
  $("puzzle").hidden = !puzzle;
  showChoice(puzzle);
  if (!puzzle) return write("task", "Practise");
  const [columns, isSolved] = [puzzle.board[0].length, puzzle.kind === "solved"];
  const play = (column) => isSolved || act("play", { column });
  const holes = [...puzzle.board.join("")].map((mark, index) =>
    element("span", { className: holeClass(mark), onclick: () => play((index % columns) + 1) }),
  );
  $("puzzle").style.setProperty("--columns", columns);
  $("puzzle-board").replaceChildren(...holes);
  showMarks($("puzzle-board"), columns, puzzle.marks);
  if ($("puzzle-columns").children.length !== columns) {
    $("puzzle-columns").replaceChildren(
      ...Array.from({ length: columns }, (_, index) =>
        element("button", { ariaLabel: `Play column ${index + 1}` }, index + 1),
      ),
    );
  }
  [...$("puzzle-columns").children].forEach((key, index) => {
    key.onclick = () => play(index + 1);
    key.disabled = isSolved || puzzle.board[0][index] !== ".";
  });
  write("task", puzzle.headline);
  write("task-detail", `${puzzle.detail}${puzzle.solved ? ` ${puzzle.solved} solved so far.` : ""}`);
  write("puzzle-next", isSolved ? "Next puzzle" : "Skip");
  $("puzzle-next").className = isSolved ? "primary" : "";
  $("puzzle-hint").disabled = !puzzle.can_hint;
  $("task").dataset.kind = puzzle.kind;
}

$("puzzle-choice").oninput = $("puzzle-choice").onchange = offerStart;
$("puzzle-start").onclick = () => act("start", choice());
$("puzzle-hint").onclick = () => act("hint");
$("puzzle-next").onclick = () => act("next");
