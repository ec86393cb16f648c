// The position on show. It lives in the address, and the server applies the rules to it.

import { notify } from "./dom.js";
import { address, request } from "./server.js";

const POLL_MS = 120;
const RETRY_MS = 1500;
const SILENCE_MS = 15000;
const viewer = Math.random().toString(36).slice(2);
let view = null;
let show = () => {};
let queue = Promise.resolve();
let changes = 0; // an answer that was asked for before the latest change is dropped
let attempt = 0;

export const current = () => view;
export const spelled = (line) => line.join("-");
export const fieldsOf = (query) => Object.fromEntries(new URLSearchParams(query));

// `draw` is called with each view, and the kind of change that brought it.
export function begin(draw) {
  show = draw;
  addEventListener("popstate", () => {
    const fields = fieldsOf(location.search);
    enqueue(() => load(fields, "history")).catch((error) => notify(error.message));
  });
  return enqueue(() => load(fieldsOf(location.search), "first"));
}

// Rejects with the server's words. `kind` is "first" to take the place of the present address.
export const open = (fields, kind = "open") => enqueue(() => load(fields, kind));

// `edit` is given the view once earlier changes are done, and returns the fields to change, if any.
export function change(kind, edit) {
  return enqueue(() => {
    const changed = edit(view);
    // An address leaves out a line that is only its moves, and a step back must not lose it.
    const lines = view.lines.map(spelled).join();
    return changed && load({ ...fieldsOf(view.address), lines, ...changed }, kind);
  }).catch((error) => notify(error.message));
}

export function thinkAgain() {
  attempt += 1;
  show((view = { ...view, thinking: true }), "redraw");
  poll(++changes);
}

function enqueue(step) {
  const done = queue.then(step);
  queue = done.catch(() => {});
  return done;
}

// With a time limit, since every later change waits for this one.
async function ask(fields, attempt) {
  const url = address("/api/explore", { ...fields, viewer, attempt });
  return (await request(url, { signal: AbortSignal.timeout(SILENCE_MS) })).json();
}

async function load(fields, kind) {
  const mine = ++changes;
  try {
    // Closing a dialog comes back to the same address, and must not undo Think longer.
    const wanted = kind === "history" && location.search === `?${view?.address}` ? attempt : 0;
    const next = await ask(fields, wanted);
    if (kind !== "history") record(next.address, kind);
    attempt = wanted;
    show((view = next), kind);
  } finally {
    if (view?.thinking) setTimeout(poll, POLL_MS / 4, mine);
  }
}

async function poll(mine) {
  if (mine !== changes) return;
  try {
    const next = await ask(fieldsOf(view.address), attempt);
    if (mine !== changes) return;
    // A second attempt starts with less than the first ended with.
    if (!(attempt && next.thinking)) show((view = next), "redraw");
    if (next.thinking) setTimeout(poll, POLL_MS, mine);
  } catch (error) {
    if (mine !== changes) return;
    show({ ...view, status: { headline: "No advice", detail: error.message, warning: true } }, "redraw");
    if (error.status !== 400) setTimeout(poll, RETRY_MS, mine);
  }
}

// Each change gets an entry in the history, but a run of steps along a line shares one.
function record(query, kind) {
  const { token } = fieldsOf(location.search);
  // The token leaves the address, unless this browser has no cookie to keep it in.
  const url = `?${query}${token && !navigator.cookieEnabled ? `&token=${encodeURIComponent(token)}` : ""}`;
  const continues = kind === "step" && history.state?.kind === "step";
  const replaces = kind === "first" || history.state === "dialog" || continues;
  if (!replaces && query === view?.address) return;
  const write = (method) => history[method]({ kind }, "", url);
  try {
    write(replaces ? "replaceState" : "pushState");
  } catch {
    // Safari allows a hundred in ten seconds, which a held key can use up.
    setTimeout(() => query === view.address && record(query, kind), RETRY_MS);
  }
}
