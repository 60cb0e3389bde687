// The browser's end of a streamed game: it draws the host's frames, and sends back input.

import { byId } from "./dom.js";
import { PlayerInput } from "./input.js";
import { paint } from "./paint.js";
import { connect } from "./socket.js";
import { median } from "./statistics.js";

/**
 * @typedef {object} Frame
 * @property {number} number The page sends this back, so that the host can measure the round trip.
 * @property {"ready" | "countdown" | "playing" | "over"} phase
 * @property {number} inputs How many of this page's inputs the frame shows the effect of.
 * @property {number} waited_ms How long the last of those inputs waited for the host's tick.
 * @property {"shown" | "hidden" | "locked"} cursor
 * @property {import("./paint.js").Shape[]} shapes
 */

/** The screen's refresh rate is measured over this many refreshes. */
const REFRESHES_PER_MEASUREMENT = 60;
/** The host is told of a new refresh rate only if it differs by more than this share. */
const MIN_RATE_CHANGE = 0.04;
/** A hidden tab draws nothing, so it reports this low rate to spare the host. */
const HIDDEN_SCREEN_HZ = 10;
/** A tab that comes back into view reports this rate until it has measured its own. */
const USUAL_SCREEN_HZ = 60;

/**
 * Connects the page's canvas to its game on the host.
 * @template {object} Message
 * @param {object} page
 * @param {(message: Message) => void} page.onMessage Called with every message from the host.
 * @param {() => void} [page.onOpen] Called each time that the connection opens.
 * @param {() => void} [page.onInput] Called for each input that is sent.
 * @param {(frame: Frame, screenHz: number) => void} [page.onDraw] Called after each picture.
 * @returns {{ canvas: HTMLCanvasElement, send: (message: unknown) => void }}
 */
export function startGameView({ onMessage, onOpen, onInput, onDraw }) {
  const canvas = byId("game", HTMLCanvasElement);
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false })
  );
  /** @type {Frame | undefined} */
  let newestFrame;
  /** @type {number[]} */
  let refreshIntervalsMs = [];
  let lastRefreshAt = 0;
  let reportedScreenHz = 0;
  let inputsSent = 0;

  const send = connect(receive, startAfresh);
  const playerInput = new PlayerInput(canvas, sendInput);
  document.addEventListener("visibilitychange", () => {
    reportScreenRate(document.hidden ? HIDDEN_SCREEN_HZ : USUAL_SCREEN_HZ);
  });
  canvas.focus();
  requestAnimationFrame(onRefresh);
  return { canvas, send };

  /** @param {Message & { frame?: Frame }} message */
  function receive(message) {
    if (message.frame) {
      newestFrame = message.frame;
      send({ ack: newestFrame.number });
    }
    onMessage(message);
  }

  /** Each connection gets a new game on the host, which knows nothing of the last one. */
  function startAfresh() {
    newestFrame = undefined;
    reportedScreenHz = 0;
    inputsSent = 0;
    onOpen?.();
  }

  /** @param {object} input */
  function sendInput(input) {
    inputsSent += 1;
    onInput?.();
    send({ input });
  }

  /** @param {number} now */
  function onRefresh(now) {
    requestAnimationFrame(onRefresh);
    if (newestFrame) draw(newestFrame);

    refreshIntervalsMs.push(now - lastRefreshAt);
    lastRefreshAt = now;
    if (refreshIntervalsMs.length >= REFRESHES_PER_MEASUREMENT) {
      reportScreenRate(1000 / median(refreshIntervalsMs));
      refreshIntervalsMs = [];
    }
  }

  /** @param {number} hz */
  function reportScreenRate(hz) {
    if (Math.abs(hz - reportedScreenHz) > MIN_RATE_CHANGE * hz) {
      reportedScreenHz = Math.round(hz);
      send({ screen_hz: reportedScreenHz });
    }
  }

  /** @param {Frame} frame */
  function draw(frame) {
    matchScreenResolution(canvas);
    const isPlaying = frame.phase === "playing";
    const followerShape = frame.shapes.find((shape) => shape.is === "follower");
    const hasHostCaughtUp = frame.inputs >= inputsSent;
    const followerY = playerInput.follower.heightOf(followerShape, isPlaying, hasHostCaughtUp);
    paint(context, frame.shapes, followerY);

    if (canvas.dataset.phase !== frame.phase) canvas.dataset.phase = frame.phase;
    canvas.style.cursor = frame.cursor === "hidden" && isPlaying ? "none" : "";
    playerInput.wantsPointerLock = frame.cursor === "locked";
    onDraw?.(frame, reportedScreenHz);
  }
}

/**
 * Gives the canvas one pixel for each pixel of the screen that it covers.
 * @param {HTMLCanvasElement} canvas
 */
function matchScreenResolution(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  // Setting the size resets the canvas, even if the size stays the same.
  if (canvas.width !== width || canvas.height !== height) {
    canvas.width = width;
    canvas.height = height;
  }
}
