// Each reference game can be played in the browser, and its help follows the latency.

import { expect } from "@playwright/test";

import { dropMessages, findShape, watchFrames } from "./frames.js";
import { freePort, numberIn, test } from "./lagfair.js";

/** Every game is drawn on a canvas of this size. */
const WIDTH = 960;
const HEIGHT = 640;

/** Returns the mean of a shape's points. */
function centreOf(shape) {
  const meanOf = (axis) => shape.at.reduce((sum, point) => sum + point[axis], 0) / shape.at.length;
  return { x: meanOf(0), y: meanOf(1) };
}

/** Returns how red Pong's picture is in the paddle's column, this share of the way down. */
function redAtPaddle(page, shareOfHeight) {
  return page.locator("canvas").evaluate((canvas, share) => {
    const context = canvas.getContext("2d");
    const [red] = context.getImageData(canvas.width / 30, canvas.height * share, 1, 1).data;
    return red;
  }, shareOfHeight);
}

/** Runs `lagfair play` with these arguments, and starts a round. Returns its frames. */
async function startRound(page, lagfair, line) {
  const seen = watchFrames(page);
  const { url } = await lagfair.serve(`play ${line}`);
  await page.goto(url);
  await expect(page.locator("canvas")).toHaveAttribute("data-phase", "ready");
  await page.keyboard.press("Space");
  await expect.poll(() => seen.frame.phase, { intervals: [10] }).toBe("playing");
  return seen;
}

/** Acts until the round ends, and returns how it went. */
async function playToEnd(page, seen, act) {
  while (seen.frame.phase === "playing") {
    await act();
    await page.waitForTimeout(15);
  }
  await expect(page.locator("canvas")).toHaveAttribute("data-phase", "over");
  return seen.frame.outcome;
}

/** Moves the mouse to a position on the game's canvas. */
async function pointAt(page, x, y) {
  const box = await page.locator("canvas").boundingBox();
  await page.mouse.move(box.x + (x / WIDTH) * box.width, box.y + (y / HEIGHT) * box.height);
}

test("aim: a locked mouse turns the view, and a click hits", async ({ page, lagfair }) => {
  const seen = await startRound(
    page,
    lagfair,
    "aim --set round_s=8 --set target_speed=0 --set target_size=3",
  );
  expect(await page.evaluate(() => document.pointerLockElement?.id)).toBe("game");
  const outcome = await playToEnd(page, seen, async () => {
    const target = findShape(seen, "path", "coral");
    if (!target) return;
    const { x, y } = centreOf(target);
    const move = {
      movementX: Math.round((x - WIDTH / 2) / 2),
      movementY: Math.round((y - HEIGHT / 2) / 2),
    };
    await page.evaluate((move) => dispatchEvent(new PointerEvent("pointermove", move)), move);
    if (Math.hypot(x - WIDTH / 2, y - HEIGHT / 2) < 25) await page.keyboard.press("Space");
    await page.waitForTimeout(40);
  });
  expect(outcome.score).toBeGreaterThan(0);
});

test(
  "flappy: Space flaps, and the results lead to another round",
  { tag: "@windows" },
  async ({ page, lagfair }) => {
    const seen = await startRound(page, lagfair, "flappy");
    const outcome = await playToEnd(page, seen, () => page.keyboard.press("Space", { delay: 200 }));
    expect(outcome.metrics.flaps).toBeGreaterThan(2);
    await expect
      .poll(() => page.keyboard.press("Space").then(() => seen.frame.phase))
      .toBe("countdown");
  },
);

test("rhythm: a press near the ring is a hit", async ({ page, lagfair }) => {
  const seen = await startRound(page, lagfair, "rhythm --set notes=5 --set window_ms=600");
  const outcome = await playToEnd(page, seen, async () => {
    const note = findShape(seen, "path", "amber");
    if (note && centreOf(note).x < 260) await page.keyboard.press("Space", { delay: 100 });
  });
  expect(outcome.score).toBeGreaterThan(0);
});

test("spectres: keys move the ship, and the mouse aims and fires", async ({ page, lagfair }) => {
  const seen = await startRound(page, lagfair, "spectres --set ship_health=2");
  await page.keyboard.down("KeyW");
  await pointAt(page, 480, 10);
  await page.mouse.down();
  const { metrics } = await playToEnd(page, seen, () => {});
  expect(metrics.distance).toBeGreaterThan(100);
  expect(metrics.shots_fired).toBeGreaterThan(3);
});

test("pong: the paddle follows the mouse", async ({ page, lagfair }) => {
  const seen = await startRound(
    page,
    lagfair,
    "pong --set round_s=6 --set paddle_px=150 --set ball_px_s=200",
  );
  const outcome = await playToEnd(page, seen, () =>
    pointAt(page, 100, findShape(seen, "circles", "white")?.at[0][1] ?? 0),
  );
  expect(outcome.metrics.returns).toBeGreaterThan(0);
  expect(outcome.metrics.travel).toBeGreaterThan(10);
});

test("pong: the shadow moves with the pointer while the host is still unaware of it", async ({
  page,
  lagfair,
}) => {
  const { url } = await lagfair.serve("play pong --delay 100");
  await page.goto(url);
  await dropMessages(page, '"point"');
  await page.getByLabel("Profile").selectOption("shadow");
  const brightness = () => redAtPaddle(page, 0.9);
  await expect(page.locator("[data-factor=shadow]")).toHaveText(/^[78]\d%/);
  const without = await brightness();
  await pointAt(page, 100, 576);
  await expect.poll(brightness).toBeGreaterThan(without + 20);
});

test("pong: the shadow moves with the keys while the host is still unaware of them", async ({
  page,
  lagfair,
}) => {
  const { url } = await lagfair.serve("play pong --delay 100");
  await page.goto(url);
  await dropMessages(page, '"down"');
  await page.getByLabel("Profile").selectOption("shadow");
  await expect(page.locator("[data-factor=shadow]")).toHaveText(/^[78]\d%/);
  await page.keyboard.press("Space");
  await expect(page.locator("canvas")).toHaveAttribute("data-phase", "playing");
  const brightness = () => redAtPaddle(page, 0.97);
  await page.keyboard.down("ArrowDown");
  await expect.poll(() => brightness().then((red) => red > 70 && red < 110)).toBe(true);
});

test("tanks: the keys drive and fire", async ({ page, lagfair }) => {
  const seen = await startRound(page, lagfair, "tanks --set match_s=3 --set tanks=2");
  await page.keyboard.down("Space");
  await page.keyboard.down("ArrowLeft");
  expect((await playToEnd(page, seen, () => {})).metrics.shots).toBe(1);
});

test(
  "help follows a delay that impair adds, with no setting",
  { tag: "@windows" },
  async ({ page, lagfair }) => {
    const server = await lagfair.serve("play aim");
    const url = new URL(server.url);
    const port = await freePort();
    lagfair.start(`impair --tcp --listen 127.0.0.1:${port} --to ${url.host} --delay 150`);
    url.port = port;
    await expect(() => page.goto(url.href)).toPass();
    // A busy machine adds delay of its own, but the proxy's must not be counted twice.
    await expect
      .poll(() => numberIn(page.locator("#latency")).then((ms) => ms >= 150 && ms < 300))
      .toBe(true);
    await expect.poll(() => numberIn(page.locator("[data-factor=hitbox]"))).toBeGreaterThan(2);
    await page.keyboard.press("b");
    await expect(page.locator("#readout")).toContainText("No help");
  },
);

test("the panel works by keyboard, and all of the page fits a laptop", async ({
  page,
  lagfair,
}) => {
  const seen = watchFrames(page);
  const { url } = await lagfair.serve("play rhythm");
  await page.goto(url);
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await expect.poll(() => numberIn(page.locator("#latency"))).toBeGreaterThanOrEqual(500);
  await page.getByLabel("Hitboxes").press("Space");
  await expect.poll(() => findShape(seen, "rect", "lime")).toBeTruthy();
  await page.getByLabel("Watch a simulated player").press("Space");
  await expect(page.locator("canvas")).toHaveAttribute("data-phase", "playing");
  expect(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight)).toBe(
    true,
  );
  await expect(page.getByRole("button", { name: "New round" })).toBeInViewport();
});
