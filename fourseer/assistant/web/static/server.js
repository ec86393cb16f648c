// Everything that goes to or comes from Fourseer.

import { notify } from "./dom.js";

const SILENCE_MS = 7000; // the server repeats its state every two seconds
const RETRY_MS = 1500;
const token = new URLSearchParams(location.search).get("token");

// The token is in a cookie too, but some browsers keep none.
export function address(path, fields = {}) {
  const query = new URLSearchParams(token ? { ...fields, token } : fields).toString();
  return query ? `${path}?${query}` : path;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("Fourseer does not answer. Check that it is running, and the Wi-Fi.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const post = (path, body) => request(address(path), { method: "POST", body });

export function control(action, fields = {}) {
  return post("/api/control", JSON.stringify({ action, ...fields })).catch((error) =>
    notify(error.message),
  );
}

// Calls `hear` with each event, and `lost` with a reason whenever it has to connect again.
export function listen(hear, lost) {
  const events = new EventSource(address("/api/events"));
  let timer = setTimeout(giveUp, SILENCE_MS);
  events.onerror = giveUp;
  events.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(giveUp, SILENCE_MS);
    hear(JSON.parse(data));
  };

  async function giveUp() {
    clearTimeout(timer);
    events.close();
    const probe = request(address("/api/state"), { signal: AbortSignal.timeout(RETRY_MS) });
    lost(await probe.then(() => "There may be too many viewers.", (error) => error.message));
    setTimeout(listen, RETRY_MS, hear, lost);
  }
}
