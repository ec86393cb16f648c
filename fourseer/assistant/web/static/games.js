// Past games, and their reviews.

import { holeClass } from "./board.js";
import { $, element, notify, showSheet } from "./dom.js";
import { showMistakes } from "./mistakes.js";
import { address, request } from "./server.js";

const PAINTS = { red: "#d72328", yellow: "#f5cd1e" }; // other names will do as they are
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let requests = 0;
let entries = new Map(); // by their JSON, since there may be thousands and each move changes one

export async function refreshGames() {
  const mine = ++requests;
  const answer = await request(address("/api/games")).then((found) => found.json(), () => null);
  if (!answer || mine !== requests) return;
  const focused = document.activeElement.dataset.review;
  const keyed = answer.games.map((game) => [JSON.stringify(game), game]);
  entries = new Map(keyed.map(([key, game]) => [key, entries.get(key) ?? entry(game)]));
  $("games").replaceChildren(...entries.values());
  showMistakes(answer);
  $("no-games").hidden = answer.games.length > 0;
  if (focused) $("games").querySelector(`[data-review="${CSS.escape(focused)}"]`)?.focus();
}

function entry(game) {
  const when = WHEN.format(new Date(game.started));
  const players = `${game.players.X} v ${game.players.O}${game.level ? ` (${game.level})` : ""}`;
  const words = element(
    "span",
    {},
    element("strong", {}, game.result),
    element("span", { className: "soft" }, players),
    element("span", { className: "soft" }, when),
    element("span", { className: "soft" }, game.review ? "Review ›" : "Order of moves not seen"),
  );
  const properties = { disabled: !game.review, onclick: () => review(address(game.review)) };
  const button = element("button", properties, thumbnail(game), words);
  button.dataset.review = game.review ?? "";
  const ariaLabel = `Delete the game of ${when}`;
  const bin = element("button", { className: "delete", ariaLabel, title: "Delete" }, "×");
  bin.onclick = () => remove(game, `${players}, ${when}`);
  return element("li", {}, button, bin);
}

async function remove({ name }, words) {
  if (!confirm(`Delete this game for good?\n${words}`)) return;
  await request(address(`/api/games/${name}`), { method: "DELETE" }).catch((error) => notify(error.message));
  refreshGames();
}

function thumbnail({ board, colours }) {
  const holes = [...board.join("")].map((mark) => element("i", { className: holeClass(mark) }));
  const picture = element("span", { className: "board" }, ...holes);
  picture.style.setProperty("--columns", board[0].length);
  for (const [mark, name] of Object.entries(colours)) {
    if (CSS.supports("color", name)) picture.style.setProperty(`--${mark}`, PAINTS[name] ?? name);
  }
  return picture;
}

// In a dialog, since leaving the page would stop a phone's camera.
function review(url) {
  showSheet("Review", "Setting each move against the best…", async () => {
    await request(url); // any refusal shows as words, and the server keeps the result
    return { body: element("iframe", { src: url, title: "The review" }) };
  });
}
