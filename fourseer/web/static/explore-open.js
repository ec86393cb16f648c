// The ways to start: a picture or text, chosen, pasted or dropped; the live game; a saved one.

import { showDialog } from "./dialogs.js";
import { $, element, formatTime, notify, write } from "./dom.js";
import { current, fieldsOf, open } from "./explore-position.js";
import { address, request } from "./server.js";

const GAMES_LISTED = 30;
let openings = 0;

export function showOpen(problem = "") {
  tell(problem, Boolean(problem));
  if ($("open").open) return;
  const [view, { columns, rows, connect }] = [current(), $("blank").elements];
  if (view) [columns.value, rows.value, connect.value] = [view.board[0].length, view.board.length, view.connect];
  showDialog("open");
  listGames();
}

function tell(words, isProblem) {
  write("open-status", words);
  $("open-status").classList.toggle("problem", isProblem);
  $("open").scrollTop = 0;
}

// `find` gives the fields of an address. Whatever goes wrong is told beside the other ways to start.
async function start(find) {
  const mine = ++openings;
  try {
    const fields = await find();
    if (mine !== openings) return;
    await open(fields);
    $("open").close();
  } catch (error) {
    if (mine === openings) showOpen(error.message);
  }
}

// Moves and photos are taken to be for a board like the one on show.
async function send(path, body) {
  const view = current();
  const rules = view ? { size: `${view.board[0].length}x${view.board.length}`, connect: view.connect } : {};
  const answer = await request(address(path, { ...rules, brief: 1 }), { method: "POST", body });
  const { address: query, notes = [], caption } = await answer.json();
  if (query === null) throw new Error(caption.detail);
  notify(notes.join(" "));
  return fieldsOf(query);
}

const openText = (text) => start(() => send("/api/explore/text", text));

function openFile(file) {
  if (/\.(txt|csv|tsv|md|json)$/i.test(file.name) || file.type.startsWith("text/")) return openText(file);
  showOpen();
  tell("Reading the board…", false);
  start(() => send("/api/photo", file));
}

function receive(event, data) {
  const [[file], text] = [data.files, data.getData("text/plain")];
  const isTyping = event.target.closest?.("input, textarea");
  if ($("share").open || !(file || (text.trim() && !isTyping))) return;
  event.preventDefault();
  // A spreadsheet's cells come both as text and as a picture of them.
  if (file && !text.includes("\t")) openFile(file);
  else openText(text);
}

async function listGames() {
  const { games } = await request(address("/api/games")).then((answer) => answer.json(), () => ({ games: [] }));
  $("saved-title").hidden = games.length === 0;
  $("saved").replaceChildren(...games.slice(0, GAMES_LISTED).map(entry));
}

function entry({ name, result, players, started }) {
  const about = element("span", { className: "soft" }, `${players.X} v ${players.O}, ${formatTime(started)}`);
  const onclick = () => start(() => ({ game: name }));
  return element("li", {}, element("button", { onclick }, element("strong", {}, result), about));
}

$("show-open").onclick = () => showOpen();
$("open-live").onclick = () => start(() => ({ from: "live" }));
$("choose-file").onclick = () => $("file").click();
$("file").onchange = () => {
  const [file] = $("file").files;
  if (file) openFile(file);
  $("file").value = "";
};
$("typed").onsubmit = (event) => {
  event.preventDefault();
  openText($("text").value);
};
$("blank").onsubmit = (event) => {
  event.preventDefault();
  const { columns, rows, connect } = $("blank").elements;
  start(() => ({ size: `${columns.valueAsNumber}x${rows.valueAsNumber}`, connect: connect.valueAsNumber }));
};
$("open").addEventListener("close", () => $("open").open || openings++); // a photo still being read is given up
addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());
