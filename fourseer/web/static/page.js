// Keeps the page in step with the server.

import { showBoard } from "./board.js";
import { loseCalibration } from "./calibration.js";
import { connect } from "./connection.js";
import { showControls } from "./controls.js";
import { $, keepingFocus, notify, write } from "./dom.js";
import { refreshGames } from "./games.js";
import { refreshPuzzle } from "./practice.js";
import { showProfile } from "./profiles.js";
import { refreshRecordings } from "./recordings.js";
import { keepingSettingsInPlace, showSettings } from "./settings.js";
import { speakState } from "./speech.js";

const TEXT_SCALES = [1, 0.92, 0.84, 0.76];
let state = null; // null while there is no connection
let pictures = 0;

function hear(event) {
  if (event.event === "notice") {
    notify(event.message);
    refreshRecordings();
  }
  if (event.event === "position") refreshGames();
  if (event.event !== "state") return;
  const before = state;
  state = event;
  if (!before) {
    refreshGames();
    refreshPuzzle();
  }
  if (before?.recording !== state.recording) refreshRecordings();
  keepingFocus(() => {
    keepingSettingsInPlace(() => show(state, linkWords(state)));
    showProfile(state, !before);
  });
}

function linkWords({ source: { kind, name }, ended, paused }) {
  if (ended) return "The replay has ended";
  if (paused) return "Paused";
  return kind === "file" ? name.split(/[\\/]/).pop() : name;
}

// Old advice must not stay on show as if it were current.
function lost(reason) {
  const [before, status] = [state, { headline: "Not connected", detail: reason, warning: true }];
  state = null;
  if (before) show({ ...before, advice: null, say: null, marks: null, status }, "Reconnecting");
  else showStatus(status, "Reconnecting");
  loseCalibration();
  pictures++;
  $("video").getContext("2d").clearRect(0, 0, $("video").width, $("video").height);
  document.body.classList.remove("pictured");
}

function show(shown, link) {
  const { classList } = document.body;
  classList.toggle("on-board", shown.puzzles_on_board);
  classList.toggle("no-camera", shown.source.kind === "none");
  classList.toggle("running", Boolean(state) && !(shown.fault || shown.paused || shown.ended));
  classList.toggle("faulty", Boolean(shown.fault) && !shown.camera_off);
  classList.toggle("blank", !state || Boolean(shown.fault && !shown.position));
  showControls(shown);
  showSettings(shown);
  showBoard(shown);
  showStatus(shown.status, link);
  speakState(shown);
  write("robot", shown.robot?.problem ?? "");
  write("unsaved", shown.save_problem ?? "");
}

function showStatus({ headline, detail, warning, player }, link) {
  document.body.classList.toggle("offline", state === null);
  document.title = `${headline} · Fourseer`;
  write("link", link);
  write("headline", headline);
  write("detail", detail);
  $("mover").className = warning ? "warning" : player ? `disc ${player}` : "";
  fitStatus();
}

// The words give way, and the card keeps its height, so that nothing under it jumps.
function fitStatus() {
  const words = $("words");
  for (const scale of TEXT_SCALES) {
    words.style.fontSize = `${scale}em`;
    if (words.scrollHeight <= words.clientHeight) break;
  }
}

async function draw(jpeg) {
  const [mine, canvas] = [++pictures, $("video")];
  const picture = await createImageBitmap(jpeg).catch(() => null);
  if (picture && mine === pictures) {
    const { width, height } = picture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    document.body.classList.add("pictured");
  }
  picture?.close();
}

addEventListener("resize", fitStatus);
connect(hear, draw, lost);
