// The analysis board: what each control and key does to the position.

import { paint } from "./discs.js";
import { $, capitalised, notify, write } from "./dom.js";
import { dropLastDisc, showBoard } from "./explore-board.js";
import { begins, showLines } from "./explore-lines.js";
import { showOpen } from "./explore-open.js";
import { showPhoto } from "./explore-photo.js";
import { begin, change, current, open, spelled, thinkAgain } from "./explore-position.js";
import "./explore-share.js";
import { address } from "./server.js";

const NEXT_MARK = { ".": "X", X: "O", O: "." };
const mode = { editing: false, showsLine: false };
let followed = []; // the line that the steps go along

const needsFixing = ({ doubtful, legal }) => doubtful !== null || !legal;
const chosenIn = ({ lines, moves }) => {
  const index = lines.findIndex((line) => begins(line, followed) && begins(line, moves));
  return index >= 0 ? index : lines.findIndex((line) => begins(line, moves));
};

// Showing

function show(view, kind) {
  if (needsFixing(view)) mode.editing = true;
  else if (kind !== "redraw" && (view.moves.length || kind === "open")) mode.editing = false;
  const chosen = chosenIn(view);
  followed = view.lines[chosen] ?? [];
  document.querySelector("main").hidden = false;
  paint(view.discs);
  showStatus(view);
  showControls(view);
  showPhoto(view, fixInPhoto);
  showBoard(view, mode, { hole: press, column: play });
  showLines(view, chosen, { follow, remove });
  if (kind === "move") dropLastDisc(view);
}

function showStatus({ status: { headline, detail, warning, player } }) {
  document.title = `${headline} · Fourseer`;
  write("verdict", headline);
  write("reason", detail);
  $("sign").className = warning ? "warning" : player ? `disc ${player}` : "";
}

function showControls(view) {
  const focused = document.activeElement;
  // Not `disabled`, which would throw the focus away.
  const allow = (id, allowed) => ($(id).ariaDisabled = !allowed);
  $("confirm").hidden = view.doubtful === null;
  $("stepping").hidden = mode.editing;
  $("fixing").hidden = !mode.editing;
  $("edit").ariaPressed = mode.editing;
  $("show-line").ariaPressed = mode.showsLine;
  for (const id of ["to-start", "back"]) allow(id, view.moves.length > 0);
  for (const id of ["forward", "to-end"]) allow(id, view.moves.length < followed.length);
  allow("play-best", view.advice);
  allow("undo", history.state?.kind === "edit");
  allow("done", !needsFixing(view));
  for (const mark of "XO") {
    const name = capitalised(view.discs[mark].name);
    write(`colour-${mark}`, view.to_move === mark ? `${name} to move` : name);
    Object.assign($(`turn-${mark}`), { ariaPressed: view.to_move === mark, ariaLabel: `${name} to move` });
  }
  write("home", view.live ? "Live" : "Games");
  $("open-live").hidden = !view.live;
  if (focused.closest("main [hidden]")) $("edit").focus({ preventScroll: true });
}

// Playing

function play(column) {
  return change("move", (view) => {
    const wanted = column ?? view.advice?.column;
    if (view.playable.includes(wanted)) return { moves: spelled([...view.moves, wanted]) };
    if (needsFixing(view)) notify(whatToFix(view));
    else if (!view.to_move) notify("The game is over. Go back to try another move.");
    else if (wanted <= view.board[0].length) notify(`Column ${wanted} is full.`);
  });
}

// `target` is given how many moves are on show, and returns how many should be.
function step(target) {
  change("step", ({ moves }) => ({ moves: spelled(followed.slice(0, Math.max(target(moves.length), 0))) }));
}

function follow(line, count) {
  change("step", ({ lines }) => {
    followed = line;
    const isKept = lines.some((kept) => begins(kept, line));
    return { lines: [...lines, ...(isKept ? [] : [line])].map(spelled).join(), moves: spelled(line.slice(0, count)) };
  });
}

// To the move with which the other line leaves this one.
function switchLine(by) {
  const { lines } = current();
  const line = lines.at((chosenIn(current()) + by) % lines.length);
  if (lines.length > 1) follow(line, line.findIndex((column, index) => followed[index] !== column) + 1);
}

function remove(index) {
  change("remove", ({ lines, moves }) => {
    const [rest, kept] = [lines.filter((_, at) => at !== index), [...moves]];
    while (kept.length && !rest.some((line) => begins(line, kept))) kept.pop();
    return { lines: rest.map(spelled).join(), moves: spelled(kept) };
  });
}

// Fixing

const whatToFix = ({ doubtful }) =>
  doubtful ? "Put any wrong hole right, then press “Looks right”." : "No game leads to this board. Put its holes right first.";

// The board given becomes the start, so the moves that were tried are left to the history.
const startingFrom = (board) => ({ board: board.join("/"), moves: "", lines: "" });

function press(row, column) {
  if (mode.editing) fix(row, column, "board");
  else play(column);
}

function fixInPhoto(row, column) {
  mode.editing = true;
  fix(row, column, "start");
}

function fix(row, column, which) {
  change("edit", (view) => {
    const board = view[which].map((marks) => [...marks]);
    board[row - 1][column - 1] = NEXT_MARK[board[row - 1][column - 1]];
    const rest = view.doubtful?.map((cell) => `${cell.row}.${cell.column}`).filter((name) => name !== `${row}.${column}`);
    const doubt = view.doubtful?.length === 0 ? "board" : (rest?.join() ?? "");
    return { ...startingFrom(board.map((marks) => marks.join(""))), doubt };
  });
}

// With a photo, it is the board as read that gets fixed.
function toggleEditing() {
  const view = current();
  if (mode.editing && needsFixing(view)) return notify(whatToFix(view));
  mode.editing = !mode.editing;
  show(view, "redraw");
  if (!mode.editing) return;
  notify("Tap a hole to change what it holds.");
  if (view.photo && view.moves.length) step(() => 0);
}

function setTurn(mark) {
  change("edit", (view) => {
    const name = capitalised(view.discs[mark].name);
    if (view.to_move === mark) return view.moves.length ? null : { first: view.first };
    if (view.turns[mark]) return { ...startingFrom(view.board), first: view.turns[mark] };
    if (!view.legal) notify(whatToFix(view));
    else if (!view.to_move) notify("The game is over, so it is nobody's turn.");
    else notify(`With these discs it cannot be ${name}'s turn. If one is wrong, press “Fix holes”.`);
  });
}

async function confirmBoard() {
  await change("edit", () => ({ doubt: "" }));
  mode.editing = false;
  show(current(), "redraw");
}

// Controls and keys

const ACTIONS = {
  "to-start": () => step(() => 0),
  back: () => step((count) => count - 1),
  forward: () => step((count) => count + 1),
  "to-end": () => step(() => Infinity),
  "play-best": () => play(null),
  edit: toggleEditing,
  done: toggleEditing,
  confirm: confirmBoard,
  undo: () => history.state?.kind === "edit" && history.back(),
  clear: () => change("edit", ({ board }) => ({ ...startingFrom(board.map((row) => row.replace(/./g, "."))), doubt: "" })),
  "turn-X": () => setTurn("X"),
  "turn-O": () => setTurn("O"),
  "think-again": thinkAgain,
  "show-line": () => {
    mode.showsLine = !mode.showsLine;
    show(current(), "redraw");
  },
};
const KEYS = {
  Home: ACTIONS["to-start"],
  ArrowLeft: ACTIONS.back,
  ArrowRight: ACTIONS.forward,
  End: ACTIONS["to-end"],
  ArrowUp: () => switchLine(-1),
  ArrowDown: () => switchLine(1),
  b: ACTIONS["play-best"],
  f: toggleEditing,
  t: () => setTurn(current().to_move === "X" ? "O" : "X"),
  ...Object.fromEntries([..."1234567890"].map((key, index) => [key, () => play(index + 1)])),
};

for (const [id, action] of Object.entries(ACTIONS)) $(id).onclick = action;
addEventListener("keydown", (event) => {
  const action = KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (!action || isTaken || !current() || document.querySelector("dialog[open]")) return;
  if (/Up|Down/.test(event.key) && current().lines.length < 2) return; // they scroll the page
  event.preventDefault();
  action();
});
if (!navigator.cookieEnabled) $("home").href = address("/");
begin(show).catch(async (error) => {
  await open({ moves: "" }, "first").catch(() => {});
  showOpen(error.message);
});
