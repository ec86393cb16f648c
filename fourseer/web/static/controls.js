// The buttons round the picture and the board. They show what the server says, so all viewers agree.

import { isSending, startCamera, stopCamera } from "./camera.js";
import { showSheet } from "./dialogs.js";
import { $, notify, write } from "./dom.js";
import { address, control, request } from "./server.js";

export function showControls({ coaching, source, remark, puzzles_on_board: puzzles, ...state }) {
  for (const part of document.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.includes(source.kind);
  }
  $("start-camera").hidden = source.kind !== "phone" || isSending() || !state.fault;
  $("take-photo").hidden = isSending();
  $("pause").disabled = $("step").disabled = state.ended;
  $("undo").disabled = !state.can_undo;
  $("retry").hidden = state.robot?.state !== "stopped";
  $("confirm").hidden = !state.can_confirm;
  $("hint").hidden = state.can_confirm || !(puzzles ? ["task", "hint"].includes(remark) : coaching?.hint_waiting);
  $("next-puzzle").hidden = !puzzles || state.can_confirm;
  // Each asks for what it says, so two viewers who press together do not undo each other.
  write("pause", state.paused ? "Play" : "Pause");
  $("pause").onclick = () => control("pause", { value: !state.paused });
  write("record", state.recording ? "Stop recording" : "Record");
  $("record").classList.toggle("on", state.recording);
  $("record").onclick = () => control("record", { value: !state.recording });
}

function explorePhoto(file) {
  showSheet("Photo", "Reading the board…", async () => {
    const answer = await request(address("/api/photo", { brief: 1 }), { method: "POST", body: file });
    const { photo, caption } = await answer.json();
    if (!photo) throw new Error(caption.detail);
    // In place of the dialog's entry in the history, so that Back comes straight here.
    if ($("sheet").open) location.replace(address("/explore", { photo }));
    return { text: "Opening the analysis board…" };
  });
}

// Left alone, the browser would show a dropped file in place of the page.
function receive(event, { files: [file] }) {
  if (!file) return;
  event.preventDefault();
  if (isSending()) notify("Press Stop camera first, since a photo opens on another page.");
  else if (!document.querySelector("dialog[open]:not(#sheet)")) explorePhoto(file);
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = () => control(button.dataset.action);
}
$("analyse").href = address("/explore", { from: "live" });
$("explore").href = address("/explore");
$("start-camera").onclick = startCamera;
$("stop-camera").onclick = stopCamera;
$("take-photo").onclick = () => $("photo").click();
$("photo").onchange = () => {
  const [file] = $("photo").files;
  if (file) explorePhoto(file);
  $("photo").value = "";
};
addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("drop", (event) => receive(event, event.dataTransfer));
addEventListener("dragover", (event) => event.preventDefault());
