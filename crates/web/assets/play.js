import { readControls, toggleHelp } from "./controls.js";
import { byId, update } from "./dom.js";
import { listenToHands } from "./hands.js";
import { paint } from "./paint.js";
import { connect } from "./socket.js";

/**
 * @typedef {object} Frame
 * @property {number} number
 * @property {string} phase
 * @property {number} inputs How many of this page's inputs it shows the effect of.
 * @property {number} waited_ms How long the last of those waited for the host's tick.
 * @property {"shown" | "hidden" | "locked"} cursor
 * @property {import("./paint.js").Shape[]} shapes
 */

const WINDOW = 60;
const HIDDEN_HZ = 10;

const canvas = byId("game", HTMLCanvasElement);
const form = byId("controls", HTMLFormElement);
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** @type {Frame | undefined} */
let frame;
let inputsShown = 0;
let screenHz = 0;
let refreshedAt = 0;
/** @type {Record<"unshown" | "delays" | "waits" | "gaps", number[]>} */
const times = { unshown: [], delays: [], waits: [], gaps: [] };

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const send = connect(
  /** @param {{ frame?: Frame, html?: string }} message */
  (message) => {
    if (message.html) update(message.html);
    if (!message.frame) return;
    frame = message.frame;
    send({ ack: frame.number });
  },
  () => {
    [frame, inputsShown, screenHz, times.unshown] = [undefined, 0, 0, []];
    send({ controls: readControls() });
  },
);

const hands = listenToHands(canvas, (input) => {
  times.unshown.push(performance.now());
  send({ input });
});

/** @param {Frame} shown */
function show(shown) {
  const { clientWidth, clientHeight } = canvas;
  const [width, height] = [clientWidth, clientHeight].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  paint(pen, shown.shapes, hands.pointerY);

  if (canvas.dataset.phase !== shown.phase) canvas.dataset.phase = shown.phase;
  canvas.style.cursor = shown.cursor === "hidden" && shown.phase === "playing" ? "none" : "";
  hands.wantsLock = shown.cursor === "locked";
  const newest = times.unshown.splice(0, shown.inputs - inputsShown).pop();
  inputsShown = shown.inputs;
  if (newest === undefined) return;
  times.delays = [performance.now() - newest, ...times.delays.slice(0, WINDOW)];
  times.waits = [shown.waited_ms, ...times.waits.slice(0, WINDOW)];
}

/** Tells the host the screen's rate, and the player the pipeline's delay. */
function report() {
  const hz = 1000 / median(times.gaps.splice(0));
  if (Math.abs(hz - screenHz) > 0.04 * hz) {
    screenHz = Math.round(hz);
    send({ screen_hz: screenHz });
  }
  if (times.delays.length === 0) return;
  const [delay, wait] = [times.delays, times.waits].map((values) => median(values).toFixed(0));
  byId("pipeline", HTMLElement).textContent =
    `Input to picture ${delay} ms, with ${wait} waiting for a tick. Screen ${screenHz} Hz`;
}

/** @param {number} now */
function refresh(now) {
  requestAnimationFrame(refresh);
  if (frame) show(frame);
  if (times.gaps.push(now - refreshedAt) >= WINDOW) report();
  refreshedAt = now;
}

function restart() {
  send("restart");
  canvas.focus();
}

form.addEventListener("input", () => send({ controls: readControls() }));
// After the mouse has set something, the keys belong to the game again.
form.addEventListener("click", ({ target, detail }) => {
  if (detail > 0 && target instanceof HTMLInputElement) canvas.focus();
});
byId("restart", HTMLElement).addEventListener("click", restart);
addEventListener("keydown", ({ code, target, ctrlKey, metaKey, altKey, repeat }) => {
  if (ctrlKey || metaKey || altKey || repeat || target instanceof HTMLSelectElement) return;
  if (code === "KeyB") toggleHelp();
  if (code === "KeyR") restart();
});
document.addEventListener("visibilitychange", () => {
  screenHz = document.hidden ? HIDDEN_HZ : WINDOW;
  send({ screen_hz: screenHz });
});
canvas.focus();
requestAnimationFrame(refresh);
