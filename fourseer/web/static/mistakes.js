// Each player's slips over time: a bar a game, the latest on the right.

import { $, element } from "./dom.js";

const MOST_BARS = 40;
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const COUNTED =
  "A slip is missing a win or a block, or handing over a win or a double threat. " +
  "A game's review finds deeper mistakes too.";

export function showMistakes({ players, games }) {
  const started = new Map(games.map((game) => [game.name, DAY.format(new Date(game.started))]));
  const key = players.length ? [element("p", { className: "soft" }, COUNTED)] : [];
  $("mistakes").replaceChildren(...players.map((player) => chart(player, started)), ...key);
}

function chart({ name, games }, started) {
  const shown = games.slice(-MOST_BARS);
  const counts = shown.map((game) => game.mistakes);
  const [most, total] = [Math.max(...counts, 3), counts.reduce((sum, count) => sum + count, 0)];
  const bars = shown.map((game) => {
    const title = `${started.get(game.name)}: ${game.mistakes}`;
    const bar = element("i", { title }, shown.length <= 20 ? element("small", {}, game.mistakes) : "");
    bar.style.height = `${(100 * game.mistakes) / most}%`;
    return bar;
  });
  const [first, last] = [shown[0], shown.at(-1)].map((game) => started.get(game.name));
  return element(
    "figure",
    {},
    element("figcaption", {}, element("strong", {}, name), `: ${(total / shown.length).toFixed(1)} slips a game`),
    element("div", { className: "bars", role: "img", ariaLabel: `Slips in each game: ${counts.join(", ")}` }, ...bars),
    element("p", { className: "soft" }, first === last ? first : `${first} to ${last}`),
  );
}
