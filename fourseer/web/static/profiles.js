// Which profile is in use, the ways to teach it, and the list of those remembered.

import { calibrate, showCalibration } from "./calibration.js";
import { showSheet } from "./dialogs.js";
import { $, element, write } from "./dom.js";
import { keepCorrection, openLesson } from "./lesson.js";
import { address, post, request } from "./server.js";

const NONE = "None is remembered. If a board is misread, press Teach.";

export function showProfile(state, connected) {
  write("profile", state.profile ? `Reading with the profile ${state.profile}.` : "Reading with no profile.");
  $("keep-lesson").hidden = !state.correction_to_keep;
  showCalibration(state, connected);
}

function showList(ask) {
  showSheet("Profiles", "One moment…", async () => {
    const { message, profiles } = await (await ask()).json();
    const text = message ?? (profiles.length ? "Each is used wherever it fits the scene." : NONE);
    return { text, body: element("ul", { id: "profile-list" }, ...profiles.map(item)) };
  });
}

function item({ name, summary, earlier, removed }) {
  const button = (words, action) => {
    const onclick = () => showList(() => post("/api/profiles", JSON.stringify({ action, name })));
    return element("button", { onclick, ariaLabel: `${words}: ${name}` }, words);
  };
  const buttons = element(
    "div",
    { className: "buttons" },
    earlier ? button(removed ? "Restore" : "Restore the earlier one", "restore") : "",
    button(removed ? "Delete for good" : "Remove", "remove"),
  );
  return element("li", {}, element("strong", {}, name), element("p", { className: "soft" }, summary), buttons);
}

$("teach").onclick = () => openLesson("begin");
$("keep-lesson").onclick = keepCorrection;
$("calibrate").onclick = calibrate;
$("profiles").onclick = () => showList(() => request(address("/api/profiles")));
