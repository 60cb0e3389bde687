// Turns the keyboard and the mouse into the inputs that the host's game takes.

import { Follower } from "./follower.js";
import { HEIGHT, WIDTH } from "./paint.js";

/**
 * The game's button for each key.
 * @type {Record<string, string | undefined>}
 */
const BUTTONS = {
  KeyW: "up",
  ArrowUp: "up",
  KeyS: "down",
  ArrowDown: "down",
  KeyA: "left",
  ArrowLeft: "left",
  KeyD: "right",
  ArrowRight: "right",
  Space: "fire",
};
const PRIMARY_MOUSE_BUTTON = 0;

/** Listens to the keyboard and the mouse, and forwards what the player does. */
export class PlayerInput {
  /** Predicts the position of a shape that the player moves directly. */
  follower = new Follower();
  /** Whether the game needs the pointer to be locked, as a first-person game does. */
  wantsPointerLock = false;

  #canvas;
  #forward;
  /** @type {Set<string>} */
  #heldButtons = new Set();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(input: object) => void} forward Sends one input to the host.
   */
  constructor(canvas, forward) {
    this.#canvas = canvas;
    this.#forward = forward;

    addEventListener("pointermove", (event) => this.#onPointerMove(event));
    canvas.addEventListener("pointerdown", (event) => this.#onPointerDown(event));
    addEventListener("pointerup", () => this.#release("fire"));
    // Keys are heard on the whole page, so that a click beside the game does not cut them off.
    addEventListener("keydown", (event) => this.#onKeyDown(event));
    addEventListener("keyup", (event) => this.#release(BUTTONS[event.code]));
    // A page without the focus never hears that a key has come up.
    addEventListener("blur", () => this.#heldButtons.forEach((button) => this.#release(button)));
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    if (document.pointerLockElement) {
      this.#forward({ look: [event.movementX, event.movementY] });
      return;
    }
    const box = this.#canvas.getBoundingClientRect();
    // A canvas that is not shown has no size to measure against.
    if (box.width === 0) return;
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    const y = ((event.clientY - box.top) / box.height) * HEIGHT;
    this.follower.point(y);
    this.#forward({ point: [x, y] });
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    if (event.button !== PRIMARY_MOUSE_BUTTON) return;
    this.#lockPointerIfWanted();
    this.#press("fire");
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    const button = BUTTONS[event.code];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!button || isShortcut) return;
    const isGameHidden = this.#canvas.clientWidth === 0;
    if (isGameHidden || this.#areKeysForControl()) return;

    event.preventDefault();
    if (button === "fire") this.#lockPointerIfWanted();
    if (!event.repeat) this.#press(button);
  }

  /** Returns true if keys belong to the focused control. During play, no button takes any. */
  #areKeysForControl() {
    const isPlaying = this.#canvas.dataset.phase === "playing";
    const controls = isPlaying ? "input, select" : "input, select, button, summary";
    return document.activeElement?.matches(controls) ?? false;
  }

  /** @param {string} button */
  #press(button) {
    this.#heldButtons.add(button);
    this.#steerFollower();
    this.#forward({ press: button });
  }

  /** @param {string | undefined} button */
  #release(button) {
    if (!button || !this.#heldButtons.has(button)) return;
    this.#heldButtons.delete(button);
    this.#steerFollower();
    this.#forward({ release: button });
  }

  #steerFollower() {
    const down = this.#heldButtons.has("down") ? 1 : 0;
    const up = this.#heldButtons.has("up") ? 1 : 0;
    this.follower.steer(down - up);
  }

  #lockPointerIfWanted() {
    if (!this.wantsPointerLock || document.pointerLockElement) return;
    // A browser refuses for a moment after Esc. That is harmless, since the next press asks again.
    this.#canvas.requestPointerLock()?.catch(() => {});
  }
}
