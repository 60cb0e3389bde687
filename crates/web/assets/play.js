import { readControls, toggleHelp } from "./controls.js";
import { byId, update } from "./dom.js";
import { median, stream } from "./screen.js";

const WINDOW = 60;

const form = byId("controls", HTMLFormElement);
let [inputsShown, pictures] = [0, 0];
/** @type {Record<"unshown" | "delays" | "waits", number[]>} */
const times = { unshown: [], delays: [], waits: [] };

const { canvas, send } = stream({
  /** @param {{ html?: string }} message */
  receive: ({ html }) => html && update(html),
  opened() {
    [inputsShown, times.unshown] = [0, []];
    send({ controls: readControls() });
  },
  forwarded: () => times.unshown.push(performance.now()),
  shown(frame, screenHz) {
    if (++pictures % WINDOW === 0 && times.delays.length > 0) report(screenHz);
    const newest = times.unshown.splice(0, frame.inputs - inputsShown).pop();
    inputsShown = frame.inputs;
    if (newest === undefined) return;
    times.delays = [performance.now() - newest, ...times.delays.slice(0, WINDOW)];
    times.waits = [frame.waited_ms, ...times.waits.slice(0, WINDOW)];
  },
});

/**
 * Tells the player the pipeline's delay.
 * @param {number} screenHz
 */
function report(screenHz) {
  const [delay, wait] = [times.delays, times.waits].map((values) => median(values).toFixed(0));
  byId("pipeline", HTMLElement).textContent =
    `Input to picture ${delay} ms, with ${wait} waiting for a tick. Screen ${screenHz} Hz`;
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
