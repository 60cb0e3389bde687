// What the play page shows must be what is in force.

import { once } from "node:events";
import { writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { COLOURS, watchFrames } from "./frames.js";
import { freePort, numberIn, test } from "./lagfair.js";

const expectPhase = (page, name) =>
  expect(page.locator("canvas")).toHaveAttribute("data-phase", name);
const gapProfile = (factor) =>
  `version = 1\n[[group]]\nname = "gap"\ncurve.points = [[50, ${factor}]]\n`;

test("the keys go to the game after a list or a plot has been used", async ({ page, lagfair }) => {
  const { url } = await lagfair.serve("play tanks");
  await page.goto(url);
  for (const label of ["Profile", "Trace"]) {
    const list = page.getByRole("combobox", { name: label });
    await list.focus();
    const [picked] = await list.selectOption({ index: 1 });
    await page.keyboard.press("b");
    await expect(page.getByRole("radio", { name: "Off" })).toBeChecked();
    await page.keyboard.press("b");
    await expect(list).toHaveValue(picked);
  }
  await page.getByLabel("Jitter").click();
  const jitter = await page.getByLabel("Jitter").inputValue();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByLabel("Jitter")).toHaveValue(jitter);

  await page.locator("#readout svg").first().click();
  await page.keyboard.press("Space");
  await expectPhase(page, "countdown");
});

test("a profile opens the game that it fits, reloads, and is offered nowhere else", async ({
  page,
  lagfair,
}) => {
  writeFileSync(lagfair.path("mine.toml"), gapProfile(2));
  const refused = lagfair.start("play pong --profile mine.toml --no-open --listen 127.0.0.1:0");
  expect(String(await once(refused.stderr, "data"))).toContain("error");

  const { url } = await lagfair.serve("play --profile mine.toml --delay 100");
  await page.goto(url);
  expect(page.url()).toContain("/flappy");
  const gap = page.locator("[data-factor=gap]");
  await expect(gap).toHaveText("2.00×");
  writeFileSync(lagfair.path("mine.toml"), "version = ");
  await expect(page.locator("#status")).toContainText("An earlier version");
  writeFileSync(lagfair.path("mine.toml"), gapProfile(1.5));
  await expect(gap).toHaveText("1.50×");
  await expect(page.locator("#status .warning")).toBeHidden();

  await page.getByRole("link", { name: "aim" }).click();
  await expect(page.getByLabel("Profile")).toHaveValue("scaling");
  await expect(page.getByLabel("Profile")).not.toContainText("mine");
});

test("choices follow the player from game to game, but never overrule a new command", async ({
  page,
  lagfair,
}) => {
  const port = await freePort();
  const { url, child } = await lagfair.serve("play pong", port);
  await page.goto(url);
  await page.getByLabel("Added round trip").fill("80");
  const [trace] = await page.getByLabel("Trace").selectOption({ index: 2 });
  await page.getByRole("radio", { name: "Manual" }).check();
  await page.getByRole("link", { name: "rhythm" }).click();
  await expect(page.getByRole("slider", { name: "Late press allowed" })).toBeVisible();
  await expect(page.getByLabel("Trace")).toHaveValue(trace);
  await expect(page.getByLabel("Added round trip")).toHaveValue("80");

  child.kill();
  await once(child, "close");
  await lagfair.serve("play pong --delay 200", port);
  await expect(page.getByLabel("Added round trip")).toHaveValue("200");
  await expect.poll(() => numberIn(page.locator("#latency"))).toBeGreaterThanOrEqual(200);
});

for (const command of ["play pong", "edit --link-port 0"]) {
  test(`${command}: a hung connection gets a message, which goes when it recovers`, async ({
    page,
    lagfair,
  }) => {
    const { url, child } = await lagfair.serve(command);
    await page.goto(url);
    await expect(page.locator("#latency, #state")).toBeVisible();
    child.kill("SIGSTOP");
    try {
      await expect(page.locator("#lost")).toContainText("stalled");
    } finally {
      child.kill("SIGCONT");
    }
    await expect(page.locator("#lost")).toBeHidden();
  });
}

test("manual time warp and the personal rate act on the game", async ({ page, lagfair }) => {
  const seen = watchFrames(page);
  const { url } = await lagfair.serve(
    "play rhythm --set personal_rate=0.5 --set intended=0.3 --set beat_ms=400 --set window_ms=250",
  );
  await page.goto(url);
  await page.getByLabel("Hitboxes").check();
  await page.getByRole("radio", { name: "Manual" }).check();
  const windowLeft = () => seen.frame.shapes.find((shape) => shape.colour === COLOURS.lime)?.at[0];
  await expect.poll(windowLeft).toBeGreaterThan(100);
  await page.getByRole("slider", { name: "Time warp" }).fill("300");
  await expect.poll(windowLeft).toBeLessThan(0);

  await page.getByRole("radio", { name: "Automatic" }).check();
  await page.getByLabel("Added round trip").fill("50");
  await page.getByLabel("Watch a simulated player").check();
  await expect.poll(() => numberIn(page.locator("#kept"))).toBeLessThan(70);
});

test("every factor fits a laptop's screen, and a round's card says what it was played under", async ({
  page,
  lagfair,
}) => {
  const seen = watchFrames(page);
  const { url } = await lagfair.serve("play tanks --delay 100 --set match_s=1");
  await page.goto(url);
  await expect(page.locator("#status")).toContainText("smaller hitbox");
  await page.getByRole("radio", { name: "Manual" }).check();
  for (const slider of await page.locator("#manual input").all()) {
    const farEnd = await slider.evaluate(({ min, max, value }) => (value === max ? min : max));
    await slider.fill(farEnd);
  }
  await expect(page.locator("#factors p")).toHaveCount(8);
  for (const row of await page.locator("#factors p").all()) {
    await expect(row).toBeInViewport({ ratio: 1 });
  }
  // No name from the code, such as `tank_speed`, may show.
  expect(await page.locator("body").innerText()).not.toMatch(/\w_\w/);

  await page.keyboard.press("Space");
  await expectPhase(page, "over");
  const card = seen.frame.shapes.flatMap((shape) => shape.text ?? []).join("|");
  expect(card).toMatch(/Fights won: \d+%.*Played at \d{3} ms of latency, with help \(Manual\)/);
});

test("the blind test hides its conditions, and ends with three scores side by side", async ({
  page,
  lagfair,
}) => {
  const seen = watchFrames(page);
  const { url } = await lagfair.serve(
    "play flappy --set round_s=1 --set target_size=20 --set distance=2",
  );
  await page.goto(url);
  await page.getByRole("link", { name: "blind test" }).click();
  const guide = await page.locator("body").innerText();
  const scores = [];
  for (const step of ["Practice", "Round 1", "Round 2", "Round 3"]) {
    await expect(page.locator("[aria-current=step]")).toHaveText(step);
    await expectPhase(page, "ready");
    expect(await page.locator("body").innerText()).toBe(guide);
    await expect
      .poll(() => page.keyboard.press("Space").then(() => seen.frame.phase), { intervals: [50] })
      .toBe("over");
    scores.push(seen.frame.outcome.score);
    await page.waitForTimeout(1500);
    await page.keyboard.press("Space");
  }

  const columns = page.locator("#results article");
  await expect(columns.locator("h3")).toHaveText(["Local play", "Lag", "Lag with help"]);
  const rounds = (await columns.allInnerTexts()).map((text) => {
    const [, number, latencyMs, hits] = text.match(/Round (\d), at (\d+) ms\s+hits: (\d+)/);
    return { number: Number(number), latencyMs: Number(latencyMs), hits: Number(hits) };
  });
  expect(rounds.map((round) => round.number).toSorted()).toEqual([1, 2, 3]);
  for (const round of rounds) expect(round.hits).toBe(scores[round.number]);
  for (const lagged of rounds.slice(1)) expect(lagged.latencyMs).toBeGreaterThanOrEqual(150);
  await expect(page.locator("#verdict")).toContainText("Against local play");
  await expect.poll(() => page.evaluate(() => document.pointerLockElement)).toBeNull();
});
