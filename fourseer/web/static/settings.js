// The settings. A press only asks: the control changes when the server says that it is in force.

import { $, capitalised, write } from "./dom.js";
import { control } from "./server.js";

const CHOICES = ["play", "level", "coach", "side"];
const ANSWER_MS = 2000; // how long after a press a change still counts as its answer
let inForce = null;
let askedAt = -Infinity;

export const isAdvising = (coaching) => Boolean(coaching) && !coaching.play && coaching.coach === "off";

export function showSettings({ coaching, discs, robot }) {
  inForce = coaching;
  for (const id of ["play", "coach", "side", "people", "hide-hints"]) $(id).disabled = !coaching;
  $("play").disabled ||= Boolean(robot);
  $("level").disabled = !coaching?.level;
  $("side").hidden = Boolean(coaching?.play);
  $("hide-hints").parentElement.hidden = Boolean(coaching) && !isAdvising(coaching);
  for (const word of document.querySelectorAll("[data-colour]")) {
    word.textContent = capitalised(discs[word.dataset.colour].name);
  }
  for (const player of "XO") {
    const field = $(`person-${player}`);
    field.placeholder = field.ariaLabel = `Who plays ${discs[player].name}`;
    field.hidden = coaching?.play === player;
  }
  const { you, me, draws } = coaching?.score ?? {};
  write("score", coaching?.score ? `You ${you} – ${me} Fourseer${draws ? `, drawn ${draws}` : ""}` : "");
  showValues();
}

function showValues() {
  for (const name of CHOICES) {
    const value = inForce && (inForce[name] ?? "");
    for (const radio of document.getElementsByName(name)) radio.checked = radio.value === value;
  }
  $("hide-hints").checked = Boolean(inForce?.hide_hints);
  for (const player of "XO") {
    const field = $(`person-${player}`);
    if (document.activeElement !== field) field.value = inForce?.names[player] ?? "";
  }
}

// A setting adds or removes rows above the settings, which must stay under the finger.
export function keepingSettingsInPlace(change) {
  if (performance.now() - askedAt > ANSWER_MS) return change();
  const top = () => $("settings").getBoundingClientRect().top;
  const before = top();
  change();
  const shift = Math.round(top() - before);
  if (shift) scrollBy(0, shift);
}

function ask(action, fields) {
  askedAt = performance.now();
  control(action, fields);
  showValues();
}

for (const name of CHOICES) $(name).onchange = ({ target }) => ask(name, { value: target.value || null });
$("hide-hints").onchange = ({ target }) => ask("hide_hints", { value: target.checked });
for (const player of "XO") {
  $(`person-${player}`).onchange = ({ target }) => ask("name", { player, value: target.value });
  $(`person-${player}`).onblur = () => setTimeout(showValues);
}
