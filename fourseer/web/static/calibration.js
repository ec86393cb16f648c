// Calibration. It follows the state, so it survives a closed dialog, a reload and a restart.

import { showDialog } from "./dialogs.js";
import { $, element, stored, write } from "./dom.js";
import { openLesson } from "./lesson.js";
import { address, post, request } from "./server.js";

const INTERRUPTED = "Calibration was interrupted: Fourseer stopped before it gave a verdict. Calibrate again.";
const TITLES = { good: "Calibrated", unchecked: "Check one board", interrupted: "Interrupted" };
const AWAITED = "fourseer-calibration";
let awaited = stored(() => sessionStorage.getItem(AWAITED)); // the run whose end has not been seen
let news = null;
let latest = null; // the last state, which may come while our request is on its way
let starting = false;
let confirmed = true; // whether a state has named the awaited run, or could have

document.body.append(
  element("button", { id: "calibrating", hidden: true, onclick: open }),
  element(
    "dialog",
    { id: "calibration", ariaLabel: "Calibrate", onclose: draw },
    element("form", { method: "dialog" }, element("h2", { id: "calibration-title" }), element("button", {}, "Close")),
    element("p", { id: "calibration-text", role: "status" }),
    element("progress", { id: "calibration-progress", ariaLabel: "Calibrating" }),
    element("button", { id: "calibration-check", className: "primary", onclick: check }, "Check the boards"),
    element("div", { id: "calibration-pictures" }),
  ),
);

function follow(id) {
  awaited = id;
  stored(() => (id ? sessionStorage.setItem(AWAITED, id) : sessionStorage.removeItem(AWAITED)));
}

// `connected` is true for the first state of a connection, which cannot be older than our request.
export function showCalibration(state, connected) {
  const { calibration: now } = (latest = state);
  if (starting) return;
  confirmed ||= connected || now?.id === awaited;
  if (!confirmed) return;
  if (now && !now.done) follow(now.id);
  if (!awaited) return;
  const next = now?.id === awaited ? now : { done: true, grade: "interrupted", message: INTERRUPTED };
  if (JSON.stringify(next) === JSON.stringify(news)) return;
  news = next;
  draw();
  showPictures();
}

export function loseCalibration() {
  if (!news || news.done) return;
  news = { ...news, message: "Waiting for Fourseer to answer" };
  draw();
}

async function showPictures() {
  const mine = news;
  $("calibration-pictures").replaceChildren();
  $("calibration-check").hidden = true;
  if (!mine.done || !mine.id) return;
  const answer = request(address("/api/calibration")).then((response) => response.json());
  const { pictures } = await answer.catch(() => ({ pictures: [] }));
  if (mine !== news) return;
  const alt = "A picture, with what was read marked on it";
  $("calibration-pictures").replaceChildren(...pictures.map((src) => element("img", { src, alt })));
  $("calibration-check").hidden = pictures.length === 0;
}

function draw() {
  if (!news) return;
  const title = news.done ? (TITLES[news.grade] ?? "Not calibrated") : "Calibrating";
  const isOpen = $("calibration").open;
  if (isOpen && news.done) follow(null);
  write("calibration-title", title);
  write("calibration-text", news.done ? news.message : `${news.message}…`);
  $("calibration-progress").hidden = news.done;
  $("calibrating").hidden = isOpen || !(awaited || starting);
  $("calibrating").classList.toggle("running", !news.done);
  write("calibrating", news.done ? `${title}: see more` : `Calibrating: ${news.message}…`);
}

function open() {
  showDialog("calibration");
  draw();
}

function check() {
  $("calibration").close();
  openLesson("resume");
}

// While a run is awaited, the button shows that one.
export async function calibrate() {
  if (awaited || starting) return open();
  starting = true;
  news = { done: false, message: "Starting" };
  open();
  showPictures();
  try {
    follow((await (await post("/api/calibrate")).json()).id);
    confirmed = false;
  } catch (error) {
    news = { done: true, message: error.message };
  }
  starting = false;
  draw();
  if (awaited) showCalibration(latest, false);
}
