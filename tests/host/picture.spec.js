// A measurement, which CI does not run: the time from a key press in the browser to its picture there.
import { expect } from "@playwright/test";

import { STREAM, test } from "./host.js";

const PRESSES = 40;
/** The time that the game's estimate is given to follow a new delay. */
const SETTLING_MS = 8000;

/** Runs in the page. It sets `window.timing` to a promise of the ms from the next key event until the corner has this colour. */
function timeUntilCorner(isWhite) {
  const copy = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const picture = [...document.querySelectorAll("canvas, video")].findLast((each) => each.checkVisibility() && each.width > 300);
  window.timing = new Promise((done) => {
    const look = (pressedAt) => {
      copy.drawImage(picture, 120, 120, 1, 1, 0, 0, 1, 1);
      const [red] = copy.getImageData(0, 0, 1, 1).data;
      const looksWhite = red > 128;
      if (looksWhite === isWhite) {
        done(performance.now() - pressedAt);
      } else {
        requestAnimationFrame(() => look(pressedAt));
      }
    };
    addEventListener(isWhite ? "keydown" : "keyup", (event) => look(event.timeStamp), { once: true, capture: true });
  });
}

test("from a key press to its picture", async ({ host, page }) => {
  await page.goto(STREAM);
  await expect.poll(() => host.game.latency_ms).toBeGreaterThanOrEqual(0);
  await page.mouse.click(500, 300);
  for (const addedMs of [0, 60, 120]) {
    host.setDelay(addedMs);
    await page.waitForTimeout(SETTLING_MS);
    const times = [];
    for (let press = 0; press < PRESSES; press++) {
      const isDown = press % 2 === 0;
      await page.evaluate(timeUntilCorner, isDown);
      await (isDown ? page.keyboard.down("f") : page.keyboard.up("f"));
      times.push(await page.evaluate(() => window.timing));
      // An uneven pause keeps the presses from falling at the same point in every video frame.
      await page.waitForTimeout(100 + ((press * 7) % 33));
    }
    times.sort((a, b) => a - b);
    const [low, median, high] = [0.25, 0.5, 0.75].map((share) => Math.round(times[share * PRESSES]));
    console.log(`${addedMs} ms added: the game measures ${host.game.latency_ms} ms, and a press shows after ${median} (${low} to ${high})`);
    expect(low).toBeGreaterThan(addedMs);
  }
});
