// This device's camera as the source, for `fourseer live phone`.

import { $, notify } from "./dom.js";
import { address, request } from "./server.js";

const LONGEST_SIDE = 960;
const FRAME_MS = 1000 / 15;
const REMEDIES = {
  NotAllowedError: "The camera is not permitted. Allow it in the browser's settings for this page.",
  NotFoundError: "This device has no camera. Open the page on a phone.",
  NotReadableError: "The camera is busy. Close the app that is using it.",
};
const sender = Math.random().toString(36).slice(2);
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const route = () => address("/api/camera", { sender });
let stream = null;

export const isSending = () => stream !== null;

export async function startCamera() {
  if (!navigator.mediaDevices) {
    location.protocol = "https:"; // only secure pages have it, and the same port serves both
    return;
  }
  notify("Allow the camera if the browser asks.");
  const video = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 } };
  try {
    const opened = await navigator.mediaDevices.getUserMedia({ video });
    stopCamera();
    $("own-camera").srcObject = stream = opened;
    $("stop-camera").hidden = false;
    await $("own-camera").play();
    notify("Stand the phone where it sees the whole board.");
    await send(opened);
  } catch (error) {
    stopCamera();
    notify(REMEDIES[error.name] ?? error.message);
  }
}

export function stopCamera() {
  stream?.getTracks().forEach((track) => track.stop());
  stream = null;
  $("stop-camera").hidden = true;
}

// Each frame waits for the one before, so a slow network costs frames and builds no delay.
async function send(opened) {
  const [video, canvas, [track]] = [$("own-camera"), document.createElement("canvas"), opened.getTracks()];
  let awake = null;
  while (stream === opened) {
    const paced = pause(FRAME_MS);
    if (track.readyState === "ended") throw new Error("The camera stopped. Start it again.");
    // A hidden page's video stands still, and would pass for a board on which nobody moves.
    if (!document.hidden && !track.muted && video.videoWidth) {
      if (video.paused) await video.play();
      if (!awake || awake.released) awake = await keepAwake();
      await upload(await snapshot(video, canvas));
    }
    await paced;
  }
  awake?.release?.();
  if (!stream) sayStopped(); // only now, or a frame on its way would start it again
}

// Or Fourseer would take the silence for a fault.
function sayStopped() {
  fetch(route(), { method: "DELETE", keepalive: true }).catch(() => null);
}

const keepAwake = async () => (await navigator.wakeLock?.request().catch(() => null)) ?? {};

function snapshot(video, canvas) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  canvas.width = Math.round(video.videoWidth * scale);
  canvas.height = Math.round(video.videoHeight * scale);
  // On the processor, since every frame is read back.
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.85));
}

async function upload(body) {
  const options = { method: "POST", body, signal: AbortSignal.timeout(5000) };
  try {
    await request(route(), options);
  } catch (error) {
    if (error.status) throw error;
    await pause(1000); // the network or Fourseer may come back
  }
}

addEventListener("pagehide", () => {
  if (stream) sayStopped();
  stopCamera();
});
