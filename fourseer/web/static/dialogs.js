// Dialogs. An open one has an entry in the history, so that Back closes it and stays on the page.

import { $, write } from "./dom.js";

const openDialog = () => document.querySelector("dialog[open]");
let isLeaving = false; // our own step back has yet to arrive
let sheets = 0;

function matchHistory() {
  const hasEntry = history.state === "dialog";
  if (isLeaving || hasEntry === Boolean(openDialog())) return;
  isLeaving = hasEntry;
  if (hasEntry) history.back();
  else history.pushState("dialog", "");
}

export function showDialog(id) {
  if (!$(id).open) $(id).showModal();
  matchHistory();
}

// Opens the dialog at once, and fills it when `work` gives {title, text, body}.
export async function showSheet(title, waiting, work) {
  const mine = ++sheets;
  const fill = (content) => {
    if (mine !== sheets) return;
    write("sheet-title", content.title ?? title);
    write("sheet-text", content.text ?? "");
    $("sheet-body").replaceChildren(content.body ?? "");
  };
  fill({ text: waiting });
  showDialog("sheet");
  fill(await work().catch((error) => ({ text: error.message })));
}

// Keys that are pressed in a frame do not reach the dialog round it.
export function keepClosable(frame) {
  frame.contentWindow.addEventListener("keydown", ({ key }) => key === "Escape" && frame.closest("dialog").close());
}

history.replaceState(null, ""); // a reload leaves no dialog open
document.addEventListener("close", matchHistory, true);
addEventListener("popstate", () => {
  if (!isLeaving) openDialog()?.close();
  isLeaving = false;
  matchHistory();
});
