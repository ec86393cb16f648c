// The recordings and clips, to download.

import { $, capitalised, element, formatTime, keepingFocus } from "./dom.js";
import { address, deleteButton, request } from "./server.js";

let requests = 0;
let shown = "";

export async function refreshRecordings() {
  const mine = ++requests;
  const answer = await request(address("/api/recordings")).then((found) => found.text(), () => null);
  if (!answer || mine !== requests || answer === shown) return;
  const { recordings } = JSON.parse((shown = answer));
  keepingFocus(() => $("recordings").replaceChildren(...recordings.map(entry)));
  $("kept").hidden = recordings.length === 0;
}

function entry({ kind, started, frames, bytes, path }) {
  const [when, megabytes] = [formatTime(started), Math.max(bytes / 1e6, 0.1).toFixed(1)];
  const words = element(
    "span",
    {},
    element("strong", {}, capitalised(kind)),
    element("span", { className: "soft" }, when),
    element("span", { className: "soft" }, `${frames} picture${frames === 1 ? "" : "s"}, ${megabytes} MB`),
  );
  const link = element("a", { href: address(path), download: "", ariaLabel: `Download the ${kind} of ${when}` }, "Download");
  const bin = deleteButton(`the ${kind} of ${when}`, path, refreshRecordings);
  return element("li", {}, words, element("div", { className: "buttons" }, link, bin));
}
