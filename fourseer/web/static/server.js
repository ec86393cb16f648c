// Requests to Fourseer.

import { element, notify } from "./dom.js";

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

// A button that asks, deletes `what` at `path`, and then calls `refresh`.
export function deleteButton(what, path, refresh) {
  async function onclick() {
    if (!confirm(`Delete ${what} for good?`)) return;
    await request(address(path), { method: "DELETE" }).catch((error) => notify(error.message));
    refresh();
  }
  return element("button", { className: "delete", ariaLabel: `Delete ${what}`, title: "Delete", onclick }, "×");
}
