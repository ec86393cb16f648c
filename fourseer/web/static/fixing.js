// Fix a hole: press it, and pick what it holds.

import { showDialog } from "./dialogs.js";
import { $, notify, write } from "./dom.js";
import { control } from "./server.js";

const GAP = 8;

function prompt(isOn) {
  $("fix").ariaPressed = $("board").classList.toggle("fixing", isOn);
  notify(isOn ? "Press the hole that is wrong." : "");
}

export function chooseDisc(hole, place) {
  if ($("fix").disabled) return; // no board has been read
  const chooser = $("chooser");
  prompt(false);
  write("chooser-title", hole.dataset.name);
  for (const button of chooser.querySelectorAll("button")) {
    button.autofocus = button.ariaCurrent = button.value === hole.dataset.mark;
  }
  chooser.returnValue = "";
  chooser.onclose = () => {
    delete hole.dataset.chosen;
    hole.focus({ preventScroll: true });
    if (chooser.returnValue) control("correct", { ...place, value: chooser.returnValue });
  };
  hole.dataset.chosen = "";
  showDialog("chooser");
  placeBeside(hole.getBoundingClientRect(), chooser);
}

function placeBeside({ left, width, top, bottom }, chooser) {
  const [across, down] = [chooser.offsetWidth, chooser.offsetHeight];
  const x = Math.min(Math.max(left + (width - across) / 2, GAP), innerWidth - across - GAP);
  const y = top - down - GAP > GAP ? top - down - GAP : bottom + GAP;
  chooser.style.inset = `${y}px auto auto ${x}px`;
}

$("fix").onclick = () => {
  prompt($("fix").ariaPressed !== "true");
  if ($("fix").ariaPressed === "true") $("board").querySelector("[tabindex='0']").focus();
};
$("board").addEventListener("keydown", ({ key }) => key === "Escape" && prompt(false));
$("chooser").addEventListener("click", ({ target }) => target === $("chooser") && target.close()); // its backdrop
