// Measures the time from an input in the page to the picture that shows its effect.

import { median } from "./statistics.js";

/** The delay that is shown is the median over this many inputs. */
const MAX_MEASUREMENTS = 60;
/** The text changes once in this many pictures, so that it can be read. */
const PICTURES_PER_UPDATE = 60;

export class InputDelayMeter {
  #label;
  /**
   * When each input was sent that no picture shows yet, oldest first.
   * @type {number[]}
   */
  #pendingInputTimes = [];
  /** @type {{ delayMs: number, tickWaitMs: number }[]} */
  #measurements = [];
  #inputsShown = 0;
  #picturesDrawn = 0;

  /** @param {HTMLElement} label The element that shows the result. */
  constructor(label) {
    this.#label = label;
  }

  /** Starts counting inputs from zero, as the host does for a new connection. */
  resetInputs() {
    this.#inputsShown = 0;
    this.#pendingInputTimes = [];
  }

  recordInput() {
    this.#pendingInputTimes.push(performance.now());
  }

  /**
   * @param {import("./game-view.js").Frame} frame The frame that has just been drawn.
   * @param {number} screenHz
   */
  recordPicture(frame, screenHz) {
    this.#picturesDrawn += 1;
    if (this.#picturesDrawn % PICTURES_PER_UPDATE === 0) this.#show(screenHz);

    const newlyShown = this.#pendingInputTimes.splice(0, frame.inputs - this.#inputsShown);
    this.#inputsShown = frame.inputs;
    // A frame says how long only its last input waited.
    const sentAt = newlyShown.at(-1);
    if (sentAt === undefined) return;
    this.#measurements.push({ delayMs: performance.now() - sentAt, tickWaitMs: frame.waited_ms });
    if (this.#measurements.length > MAX_MEASUREMENTS) this.#measurements.shift();
  }

  /** @param {number} screenHz */
  #show(screenHz) {
    if (this.#measurements.length === 0) return;
    const delay = median(this.#measurements.map(({ delayMs }) => delayMs)).toFixed(0);
    const wait = median(this.#measurements.map(({ tickWaitMs }) => tickWaitMs)).toFixed(0);
    this.#label.textContent = `Input to picture ${delay} ms, with ${wait} waiting for a tick. Screen ${screenHz} Hz`;
  }
}
