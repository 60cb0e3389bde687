// What the editor says about a profile and a game must be true.

import { writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, linkGame, openEditor, previewAt, PROFILE, enterText } from "./editor.js";
import { freePort, joinAsGame, numberIn, test } from "./lagfair.js";

test("a generous curve is reported only as far as the calibration goes, in any stop and either mode", async ({
  page,
  lagfair,
}) => {
  const profile = (points) => `version = 1\n[[group]]\nname = "window"\ncurve.points = ${points}\n`;
  writeFileSync(
    lagfair.path("c.toml"),
    `# Parity is unreachable from 260 ms.\n${profile("[[250, 2]]")}`,
  );
  await openEditor(
    page,
    lagfair,
    profile("[[250, 2], [500, 6]]"),
    "--link-port 0 --calibration c.toml",
  );
  await expect(page.locator("#covered")).toContainText("above 250 ms");
  await expect(page.locator("#calibration")).toContainText("unreachable from 260 ms");
  await expect(page.locator("#generous")).toBeHidden();

  await page.locator("#group").getByLabel("Kind").selectOption("blend");
  await enterText(page.locator(".stop").last().getByLabel("Point 1 value"), "3");
  await expect(page.locator("#generous")).toContainText(
    "3 at 250 ms with target_speed = 1, where the calibration gives 2.",
  );

  await page.getByLabel("Mode").selectOption("offset");
  await expect(page.locator("#generous")).toContainText("One has factors and the other offsets");
  await linkGame(page, "rhythm");
  await enterText(page.locator(".stop").last().getByLabel("Point 1 value"), "200");
  await expect(page.locator("#generous")).toContainText(
    "200 at 250 ms with target_speed = 1, where the calibration gives 120.",
  );
});

test("a new group for gravity lowers it, and a curve that raises it gets a warning", async ({
  page,
  lagfair,
}) => {
  await openEditor(page, lagfair, "version = 1\n");
  await linkGame(page, "flappy");
  await page.getByLabel("gravity").check();
  await page.getByLabel("gap").check();
  await button(page, "Add to new group").click();
  await expect(page.locator("#group nav button")).toHaveText(["gravity", "gap", "New group"]);
  expect(await previewAt(page, 250)).toBe(0.5);

  await button(page, "Reverse").click();
  await expect(page.locator("#targets")).toContainText("makes the game harder");
  const chart = await page.locator("#chart").boundingBox();
  await page.locator("#chart circle").last().hover();
  await page.mouse.down();
  await page.mouse.move(chart.x + chart.width * 0.75, chart.y + chart.height, { steps: 4 });
  await page.mouse.up();
  await expect
    .poll(() => page.getByLabel("Point 3 value").inputValue().then(Number))
    .toBeLessThan(1);
});

test("a value whose base is zero gets an offset, and a factor on it gets a warning", async ({
  page,
  lagfair,
}) => {
  await openEditor(page, lagfair, "version = 1\n");
  await linkGame(page, "aim");
  await page.getByLabel("magnetism").check();
  await button(page, "Add to new group").click();
  await page.getByLabel("Sample latency").fill("120");
  await expect(page.locator("#live tr").last()).toHaveText("magnetism00.25");
  await page.getByLabel("Mode").selectOption("factor");
  await expect(page.locator("#targets")).toContainText("base value of 0");
  await expect(page.locator("#targets")).not.toContainText("Scales 1");
});

test("the editor and the game each say when the other has switched help off", async ({
  page,
  lagfair,
}) => {
  await openEditor(page, lagfair, PROFILE);
  const game = await linkGame(page, "rhythm");
  await page.getByLabel("Sample latency").fill("120");
  await expect(page.locator("#conditions")).toHaveText(
    "Input is delayed by 120 ms. Help is as at 120 ms.",
  );

  await game.keyboard.press("b");
  await expect(page.locator("#help")).toContainText("Help off");
  await expect(page.locator("#conditions")).toContainText("switched off in the game");
  await game.keyboard.press("b");
  await expect(page.locator("#help")).toContainText("Help on");

  await page.locator("#help").click();
  await expect(page.locator("#conditions")).toHaveText("Input is delayed by 120 ms. Help is off.");
  await expect(game.locator("#status")).toContainText("The editor has switched help off");
  await expect.poll(() => numberIn(game.locator("#latency"))).toBeGreaterThanOrEqual(120);
});

test("the tree goes back to the other game when the newer one leaves", async ({
  page,
  lagfair,
}) => {
  const port = await freePort();
  await openEditor(page, lagfair, PROFILE, `--link-port ${port}`);
  await linkGame(page, "pong");
  const newer = await joinAsGame(port, 2, "rooms");
  await expect(page.locator("#rows")).toContainText("Room1");
  newer.leave();
  await expect(page.locator("#scene h2")).toHaveText("pong");
  await expect(page.locator("#rows")).toContainText("paddle_size");
  await expect(page.locator("#rows")).not.toContainText("Room1");
});
