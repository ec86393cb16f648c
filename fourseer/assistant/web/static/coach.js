// The opponent, the coach and the reasons: their settings, the score, and the marks on the board.

import { $, capitalised, element, write } from "./dom.js";
import { showMarks } from "./marks.js";
import { control } from "./server.js";

const NO_MARKS = { threats: [], line: [], drop: [], remove: [], columns: [] };
let isExplainable = false;

function choices(name, legend, options) {
  const labels = Object.entries(options).map(([value, words]) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name, value }),
      element("span", { id: `${name}-${value}` }, words),
    ),
  );
  const onchange = ({ target }) => control(name, { value: target.value || null });
  const row = element("div", { className: "choices" }, ...labels);
  return element("fieldset", { id: name, onchange }, element("legend", {}, legend), row);
}

function nameField(player) {
  const onchange = ({ target }) => control("name", { player, value: target.value });
  return element("input", { id: `person-${player}`, maxLength: 40, autocomplete: "off", onchange });
}

$("level").before(choices("play", "Fourseer plays", { "": "Neither", X: "Red", O: "Yellow" }));
$("level").after(choices("coach", "Coach", { off: "Off", blunders: "Blunders", hints: "Hints" }));
$("side").after(
  element(
    "fieldset",
    { id: "people" },
    element("legend", {}, "Names, for the saved games"),
    element("div", { className: "fields" }, nameField("X"), nameField("O")),
  ),
);
$("legend").after(
  element("p", { id: "score" }),
  element(
    "div",
    { id: "reasons", className: "buttons" },
    element("button", { id: "best-line", onclick: () => control("best_line") }, "Best line"),
    element("span", { className: "soft" }, "Press a column's sign to see why. ◆ is a threat."),
  ),
);
$("hint").after(
  element(
    "button",
    { id: "next-puzzle", className: "primary", hidden: true, onclick: () => control("next_puzzle") },
    "Next",
  ),
);

export function showCoach(state) {
  const { coaching, discs, advice, remark, puzzles_on_board: puzzles } = state;
  const advises = Boolean(coaching) && !coaching.play && coaching.coach === "off";
  document.body.classList.toggle("no-verdicts", !advises);
  document.body.classList.toggle("on-board", puzzles);
  document.body.classList.toggle("no-camera", state.source.kind === "none");
  $("play").disabled = $("coach").disabled = $("people").disabled = !coaching;
  $("side").hidden = Boolean(coaching?.play);
  $("hide-hints").parentElement.hidden = Boolean(coaching) && !advises;
  for (const radio of document.getElementsByName("play")) radio.checked = radio.value === (coaching?.play ?? "");
  for (const radio of document.getElementsByName("coach")) radio.checked = radio.value === coaching?.coach;
  for (const player of "XO") {
    const [field, colour] = [$(`person-${player}`), capitalised(discs[player].name)];
    write(`play-${player}`, colour);
    field.placeholder = field.ariaLabel = `Who plays ${discs[player].name}`;
    field.hidden = coaching?.play === player;
    if (document.activeElement !== field) field.value = coaching?.names[player] ?? "";
  }
  const { you, me, draws } = coaching?.score ?? {};
  write("score", coaching?.score ? `You ${you} – ${me} Fourseer${draws ? `, drawn ${draws}` : ""}` : "");
  $("next-puzzle").hidden = !puzzles;
  if (puzzles) $("hint").hidden = !["task", "hint"].includes(remark);
  isExplainable = advises && Boolean(advice);
  $("best-line").disabled = !advice?.line;
  $("best-line").setAttribute("aria-pressed", remark === "line");
  $("table").classList.toggle("provisional", advice?.final === false);
}

// Called once the holes and the signs have been drawn afresh.
export function explainBoard({ advice, marks, size }) {
  $("table").classList.toggle("in-line", marks?.line.length > 0);
  showMarks($("board"), size.columns, marks ?? NO_MARKS);
  if (!isExplainable) return;
  [...$("verdicts").children].forEach((item, index) => {
    const moves = advice.moves_to_win[index];
    const onclick = () => control("explain", { column: index + 1 });
    const ariaLabel = `${item.title}${moves ? ` in ${moves}` : ""}. Why?`;
    const distance = element("small", {}, moves ? `in ${moves}` : "");
    item.append(element("button", { onclick, ariaLabel }, ...item.children, distance));
  });
}
