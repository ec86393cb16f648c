// The voice, which is this browser's own setting.

import { $, stored } from "./dom.js";

const KEY = "fourseer-speak";
let spoken = "";
let latest = null;

// Once for each board, however often a hand hides it.
export function speakState(state) {
  latest = state;
  const board = `${state.position?.board} `;
  if (state.position && !spoken.startsWith(board)) spoken = "";
  if (!state.say || !$("speak").checked || board + state.say === spoken) return;
  spoken = board + state.say;
  say(state.say);
}

export function say(words) {
  if (!$("speak").checked) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { lang: "en" }));
}

// Phones speak only if the first words answer a touch.
function begin() {
  spoken = "";
  if (latest?.say) speakState(latest);
  else say("Ready");
}

$("speak").disabled = !("speechSynthesis" in window);
$("speak").checked = !$("speak").disabled && stored(() => localStorage.getItem(KEY)) === "true";
if ($("speak").checked) addEventListener("click", begin, { once: true });
$("speak").onchange = ({ target }) => {
  stored(() => localStorage.setItem(KEY, target.checked));
  if (target.checked) begin();
  else speechSynthesis.cancel();
};
