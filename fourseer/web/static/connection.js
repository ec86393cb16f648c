// This tab's one lasting connection, which brings the events, the state and the pictures.

import { address, request } from "./server.js";

const SILENCE_MS = 7000; // the server is never quiet for more than three seconds
const RETRY_MS = 1500;

// Each kind of connection takes `hear`, `draw` and `end`, and gives the function that closes it.

// The next picture is asked for once the last is drawn, so none is ever old. A hidden page asks for none.
function openSocket(hear, draw, end) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${address("/api/socket")}`);
  let isAwaited = false;
  const ask = () => {
    if (isAwaited || document.hidden || socket.readyState !== WebSocket.OPEN) return;
    isAwaited = true;
    socket.send("picture");
  };
  socket.onopen = ask;
  socket.onclose = end;
  socket.onmessage = async ({ data }) => {
    if (typeof data === "string") return hear(JSON.parse(data || "{}"));
    hear({});
    await draw(data);
    isAwaited = false;
    ask();
  };
  document.addEventListener("visibilitychange", ask);
  return () => {
    document.removeEventListener("visibilitychange", ask);
    socket.onclose = socket.onmessage = null;
    socket.close();
  };
}

// For iPhones on HTTPS, which can refuse a socket a certificate that they accepted for the page.
// It counts among the browser's six connections to a host, so a hidden page gives it up.
function openStream(hear, draw, end) {
  let events = null;
  const follow = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(address("/api/events", { pictures: 1 }));
    events.onerror = end;
    events.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      hear(event);
      if (event.jpeg) draw(new Blob([Uint8Array.from(atob(event.jpeg), (one) => one.charCodeAt(0))]));
    };
  };
  follow();
  document.addEventListener("visibilitychange", follow);
  return () => {
    document.removeEventListener("visibilitychange", follow);
    events?.close();
  };
}

// Calls `hear` with each event, `draw` with each picture, and `lost` with a reason when it must connect again.
// `refusals` counts the tries in a row that failed although Fourseer was answering.
export function connect(hear, draw, lost, refusals = 0) {
  let timer = setTimeout(end, SILENCE_MS);
  let hasOpened = false;
  const close = (refusals < 2 ? openSocket : openStream)(heard, draw, end);

  function heard(event) {
    hasOpened = true;
    clearTimeout(timer);
    timer = setTimeout(end, SILENCE_MS);
    hear(event);
  }

  async function end() {
    clearTimeout(timer);
    close();
    const probe = request(address("/api/state"), { signal: AbortSignal.timeout(RETRY_MS) });
    const problem = await probe.then(() => null, (error) => error.message);
    const failures = problem || hasOpened ? 0 : refusals + 1;
    if (failures === 1 || failures === 2) return connect(hear, draw, lost, failures);
    lost(problem ?? (failures ? "There are too many viewers. Close the page on another device." : ""));
    setTimeout(connect, hasOpened ? RETRY_MS / 5 : RETRY_MS, hear, draw, lost);
  }
}
