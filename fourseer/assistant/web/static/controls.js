// The buttons and settings. They show what the server says, so that all viewers agree.

import { isSending, startCamera, stopCamera } from "./camera.js";
import { $, capitalised, element, notify, showSheet, write } from "./dom.js";
import { control, post } from "./server.js";

const isPressed = (id) => $(id).getAttribute("aria-pressed") === "true";
const press = (id, pressed) => $(id).setAttribute("aria-pressed", pressed);
let spoken = "";
let latest = null;

export function showControls(state) {
  latest = state;
  const { coaching, source, discs } = state;
  for (const part of document.querySelectorAll("[data-for]")) {
    part.hidden = !part.dataset.for.includes(source.kind);
  }
  $("start-camera").hidden = source.kind !== "phone" || isSending() || !state.fault;
  $("stop-camera").hidden = !isSending();
  $("pause").disabled = $("step").disabled = state.ended;
  write("pause", state.paused ? "Play" : "Pause");
  press("record", state.recording);
  write("record", state.recording ? "Stop recording" : "Record");
  $("hint").hidden = !coaching?.hint_waiting;
  $("level").disabled = !coaching?.level;
  $("side").disabled = $("hide-hints").disabled = !coaching;
  $("hide-hints").checked = Boolean(coaching?.hide_hints);
  choose("level", coaching?.level);
  choose("side", coaching?.side ?? "");
  for (const mark of "XO") write(`name-${mark}`, capitalised(discs[mark].name));
  speak(state);
}

function choose(name, value) {
  for (const radio of document.getElementsByName(name)) radio.checked = radio.value === value;
}

// Once for each board, however often a hand hides it.
function speak({ say, position }) {
  const news = `${position?.board} ${say}`;
  if (position && !spoken.startsWith(`${position.board} `)) spoken = "";
  if (!say || !$("speak").checked || news === spoken) return;
  spoken = news;
  utter(say);
}

export function say(words) {
  if ($("speak").checked) utter(words);
}

function utter(words) {
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" }));
}

async function readPhoto(file) {
  const { caption, picture } = await (await post("/api/photo", file)).json();
  const body = element("img", { src: picture, alt: "The photo, with the advice drawn on it" });
  return { title: caption.headline, text: caption.detail, body };
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = () => control(button.dataset.action);
}
$("level").onchange = ({ target }) => control("level", { value: target.value });
$("side").onchange = ({ target }) => control("side", { value: target.value || null });
$("hide-hints").onchange = ({ target }) => control("hide_hints", { value: target.checked });
$("record").onclick = () => control("record", { value: !isPressed("record") });
$("start-camera").onclick = startCamera;
$("stop-camera").onclick = stopCamera;
$("take-photo").onclick = () => $("photo").click();
$("photo").onchange = () => {
  const [file] = $("photo").files;
  if (file) showSheet("Photo", "Reading the board…", () => readPhoto(file));
  $("photo").value = "";
};
$("fix").onclick = () => {
  press("fix", $("board").classList.toggle("fixing"));
  if (isPressed("fix")) notify("Press a hole to change what it holds.");
};
$("speak").disabled = !("speechSynthesis" in window);
// Phones speak only if the first words answer a touch.
$("speak").onchange = ({ target }) => {
  spoken = "";
  if (!target.checked) speechSynthesis.cancel();
  else if (latest?.say) speak(latest);
  else utter("Ready");
};
