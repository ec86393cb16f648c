// Keeps the page in step with the server.

import { showBoard } from "./board.js";
import { loseCalibration } from "./calibration.js";
import { explainBoard, showCoach } from "./coach.js";
import { showControls } from "./controls.js";
import { $, notify, write } from "./dom.js";
import { refreshGames } from "./games.js";
import { refreshPuzzle } from "./practice.js";
import { showProfile } from "./profiles.js";
import { address, listen } from "./server.js";

const NO_PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='4' height='3'/>";
let state = null; // null while there is no connection
let shown = "";

function hear(event) {
  if (event.event === "notice") notify(event.message);
  if (event.event === "position") refreshGames();
  if (event.event !== "state") return;
  const wasOffline = state === null;
  state = event;
  if (wasOffline) {
    showVideo();
    refreshGames();
    refreshPuzzle();
  }
  write("link", state.ended ? "The replay has ended" : sourceName(state.source));
  show(state);
  showProfile(state, wasOffline);
}

const sourceName = ({ kind, name }) => (kind === "file" ? name.split(/[\\/]/).pop() : name);

// Old advice must not stay on show as if it were current.
function lost(reason) {
  const before = state;
  state = null;
  if (before) show({ ...before, advice: null, say: null, marks: null });
  showStatus({ headline: "Not connected", detail: reason, warning: true });
  write("link", "Reconnecting");
  loseCalibration();
  showVideo();
}

function show(next) {
  showControls(next);
  showCoach(next);
  if (JSON.stringify(next) === shown && state) return;
  shown = state ? JSON.stringify(next) : "";
  showStatus(next.status);
  write("unsaved", next.save_problem ?? "");
  showBoard(next);
  explainBoard(next);
}

function showStatus({ headline, detail, warning, player }) {
  document.body.classList.toggle("offline", state === null);
  document.title = `${headline} · Fourseer`;
  write("headline", headline);
  write("detail", detail);
  $("mover").className = warning ? "warning" : player ? `disc ${player}` : "";
}

// A page that nobody sees takes no video.
function showVideo() {
  $("video").src = state && state.source.kind !== "none" && !document.hidden ? address("/video", { at: Date.now() }) : NO_PICTURE;
}

$("video").onerror = () => setTimeout(showVideo, 1500);
document.addEventListener("visibilitychange", showVideo);
listen(hear, lost);
