// Past games, and their reviews.

import { holeClass } from "./board.js";
import { $, capitalised, element, showSheet } from "./dom.js";
import { address, request } from "./server.js";

const PAINTS = { red: "#d72328", yellow: "#f5cd1e" }; // other names will do as they are
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let requests = 0;

export async function refreshGames() {
  const mine = ++requests;
  const answer = await request(address("/api/games")).then((found) => found.json(), () => null);
  if (!answer || mine !== requests) return;
  const focused = document.activeElement.dataset.review;
  $("games").replaceChildren(...answer.games.map((game) => element("li", {}, entry(game))));
  $("no-games").hidden = answer.games.length > 0;
  if (focused) $("games").querySelector(`[data-review="${CSS.escape(focused)}"]`)?.focus();
}

function entry(game) {
  const discs = game.board.join("").replaceAll(".", "").length;
  const ending = game.winner ? `${capitalised(game.colours[game.winner])} won` : "A draw";
  const words = element(
    "span",
    {},
    element("strong", {}, `${game.over ? ending : "Unfinished"}, ${discs} move${discs === 1 ? "" : "s"}`),
    element("span", { className: "soft" }, WHEN.format(new Date(game.started))),
    element("span", { className: "soft" }, game.review ? "Review ›" : "Order of moves not seen"),
  );
  const properties = { disabled: !game.review, onclick: () => review(address(game.review)) };
  const button = element("button", properties, thumbnail(game), words);
  button.dataset.review = game.review ?? "";
  return button;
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
