import { HEIGHT } from "./paint.js";

/**
 * Predicts where the host will put a shape that the player moves directly, such as Pong's paddle,
 * so that its shadow can be drawn there with no delay.
 */
export class Follower {
  #y = HEIGHT / 2;
  #usesKeys = false;
  /** 1 while the down key alone is held, -1 for the up key, and otherwise 0. */
  #direction = 0;
  /** How long the down key has been held since the last picture, less the same for the up key. */
  #heldSeconds = 0;
  #countedAt = 0;

  /**
   * Follows the pointer from now on.
   * @param {number} y The pointer's height on the canvas.
   */
  point(y) {
    this.#y = y;
    this.#usesKeys = false;
  }

  /**
   * Takes a change of the keys that are held.
   * @param {number} direction 1 for down, -1 for up, and 0 for neither.
   */
  steer(direction) {
    this.#countHeldTime();
    this.#direction = direction;
    this.#usesKeys ||= direction !== 0;
  }

  /**
   * Returns the height of the shape's middle. Call it once for each picture.
   * @param {import("./paint.js").FollowerShape | undefined} shape
   * @param {boolean} isPlaying The keys move nothing before or after play.
   * @param {boolean} hasHostCaughtUp Whether the picture shows every input so far.
   */
  heightOf(shape, isPlaying, hasHostCaughtUp) {
    this.#countHeldTime();
    const heldSeconds = this.#heldSeconds;
    this.#heldSeconds = 0;
    if (!shape) return this.#y;

    // The keys move by time, so small errors would add up unless the host's position replaced them.
    const isAtRest = this.#direction === 0 && hasHostCaughtUp;
    if (this.#usesKeys && (isAtRest || !isPlaying)) {
      this.#y = shape.y;
    } else {
      this.#y += heldSeconds * shape.key_speed;
    }
    const halfHeight = shape.size[1] / 2;
    this.#y = Math.min(Math.max(this.#y, halfHeight), HEIGHT - halfHeight);
    return this.#y;
  }

  #countHeldTime() {
    const now = performance.now();
    this.#heldSeconds += (this.#direction * (now - this.#countedAt)) / 1000;
    this.#countedAt = now;
  }
}
