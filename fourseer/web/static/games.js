// Past games, and their reviews.

import { keepClosable, showSheet } from "./dialogs.js";
import { holeClass } from "./discs.js";
import { $, element, formatTime, keepingFocus } from "./dom.js";
import { showMistakes } from "./mistakes.js";
import { address, deleteButton, request } from "./server.js";

const PAINTS = { red: "#d72328", yellow: "#f5cd1e" }; // other names will do as they are
let requests = 0;
let entries = new Map(); // by their JSON, since there may be thousands and each move changes one

export async function refreshGames() {
  const mine = ++requests;
  const answer = await request(address("/api/games")).then((found) => found.json(), () => null);
  if (!answer || mine !== requests) return;
  const keyed = answer.games.map((game) => [JSON.stringify(game), game]);
  entries = new Map(keyed.map(([key, game]) => [key, entries.get(key) ?? entry(game)]));
  keepingFocus(() => $("games").replaceChildren(...entries.values()));
  showMistakes(answer);
  $("no-games").hidden = answer.games.length > 0;
}

function entry(game) {
  const when = formatTime(game.started);
  const players = `${game.players.X} v ${game.players.O}${game.level ? ` (${game.level})` : ""}`;
  const words = element(
    "span",
    {},
    element("strong", {}, game.result),
    element("span", { className: "soft" }, players),
    element("span", { className: "soft" }, when),
    game.review ? "" : element("span", { className: "soft" }, "Order of moves not seen"),
  );
  const buttons = element(
    "div",
    { className: "buttons" },
    game.review ? element("button", { onclick: () => review(address(game.review)) }, "Review") : "",
    element("a", { href: address("/explore", { game: game.name }) }, "Analyse"),
    deleteButton(`the game of ${when}`, `/api/games/${game.name}`, refreshGames),
  );
  return element("li", {}, thumbnail(game), words, buttons);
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
    const onload = ({ target }) => keepClosable(target);
    return { body: element("iframe", { src: url, title: "The review", onload }) };
  });
}
