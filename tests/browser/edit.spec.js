// The editor's main paths, from building a profile to saving it.

import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, openEditor, previewAt, PROFILE, startTyping, enterText } from "./editor.js";
import { findShape, watchFrames } from "./frames.js";
import { freePort, joinAsGame, test } from "./lagfair.js";

test(
  "a profile is built from nothing, and the game changes",
  { tag: "@windows" },
  async ({ page, context, lagfair }) => {
    const { url } = await lagfair.serve("edit new.toml --link-port 0");
    await page.goto(url);
    const game = await context.newPage();
    const seen = watchFrames(game);
    await game.goto(await page.getByRole("link", { name: "pong" }).evaluate((link) => link.href));
    const paddleHeight = () => Math.round(findShape(seen, "rect", "cyan")?.size[1]);
    await expect.poll(paddleHeight).toBe(38);

    await page.bringToFront();
    await page.getByLabel("paddle_size").check();
    await button(page, "Add to new group").click();
    await expect(page.locator("#targets")).toContainText("Scales 1 value in the game");
    await page.getByLabel("Sample latency").fill("120");
    await expect.poll(paddleHeight).toBe(58);
    await enterText(page.getByLabel("Point 2 value"), "2");
    await expect.poll(paddleHeight).toBe(77);
    await expect(page.locator("#live tr").last()).toHaveText("paddle_size1224");

    await page.getByLabel("Sample latency").press("b");
    await expect.poll(paddleHeight).toBe(38);
    await page.keyboard.press("b");
    await page.keyboard.press("Control+z");
    await expect.poll(paddleHeight).toBe(58);
    await page.keyboard.press("Control+s");
    await expect(page.locator("#state")).toHaveText("Saved");
    expect(readFileSync(lagfair.path("new.toml"), "utf8")).toContain(
      '{ attribute = "paddle_size" }',
    );
  },
);

test("points and handles are dragged, with no game, and comments survive", async ({
  page,
  lagfair,
  browserName,
}) => {
  writeFileSync(lagfair.path("p.toml"), PROFILE);
  const { url } = await lagfair.serve("edit p.toml --link-port 0");
  await page.goto(url);
  const dragUp = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y - 30, { steps: 5 });
    await page.mouse.up();
  };
  const at120 = () => previewAt(page, 120);
  await dragUp(page.locator("#chart circle").first());
  await expect.poll(at120).toBeGreaterThan(2.9);
  await button(page, "Undo").click();
  await expect(page.locator("#state")).toHaveText("Saved");

  await page.locator("#group").getByLabel("Kind").selectOption("bezier");
  await expect(page.locator("#chart .handle")).toHaveCount(2);
  const before = await at120();
  await dragUp(page.locator("#chart .handle").first());
  await expect.poll(at120).toBeGreaterThan(before);
  const chart = page.locator("#chart");
  const { x, y, width, height } = await chart.boundingBox();
  // Firefox's driver sends two single clicks in place of a double one.
  if (browserName === "firefox") {
    await chart.dispatchEvent("dblclick", { clientX: x + width / 2, clientY: y + height / 2 });
  } else {
    await chart.dblclick();
  }
  await expect(page.locator("#chart circle")).toHaveCount(7);

  await enterText(page.getByLabel("Highest").first(), "0.5");
  await expect(page.locator("#message")).toContainText("max");
  await expect(page.getByLabel("Highest").first()).toHaveValue("");
  await button(page, "Save").click();
  await expect
    .poll(() => readFileSync(lagfair.path("p.toml"), "utf8"))
    .toMatch(/^# Mine[^]*# the parry[^]*bezier/);
});

test(
  "neither a change on disk nor an unsaved one is lost",
  { tag: "@windows" },
  async ({ page, lagfair }) => {
    writeFileSync(lagfair.path("p.toml"), PROFILE);
    const { url, child } = await lagfair.serve("edit p.toml --link-port 0");
    await page.goto(url);
    await enterText(page.getByLabel("Name"), "mine");
    await expect(page.locator("#state")).toHaveText("Not saved");
    writeFileSync(lagfair.path("p.toml"), `${PROFILE}# Theirs.\n`);
    await button(page, "Save").click();
    await expect(page.locator("#message")).toContainText("changed on disk");
    expect(readFileSync(lagfair.path("p.toml"), "utf8")).toContain("Theirs");

    let printed = "";
    child.stderr.on("data", (text) => (printed += text));
    child.kill("SIGINT");
    await once(child, "close");
    expect(printed).toContain('name = "mine"');
    await expect(page.locator("#lost")).toBeVisible();
  },
);

test("10,000 objects are scrolled, searched and picked, and idle targets flagged", async ({
  page,
  lagfair,
}) => {
  const port = await freePort();
  const { url } = await lagfair.serve(`edit p.toml --link-port ${port}`);
  await page.goto(url);
  const received = await joinAsGame(port);
  await expect(page.locator("#scene h2")).toHaveText("<img src=x>");
  await page.locator("#scene").getByLabel("Kind").selectOption("object");
  await expect(page.locator("#count")).toHaveText("0 of 10000 picked");
  await page.locator("#rows").evaluate((rows) => (rows.scrollTop = rows.scrollHeight));
  await expect(page.getByText("/Room99/Enemy98")).toBeInViewport();
  expect(await page.locator(".node").count()).toBeLessThan(200);

  await page.getByLabel("Search").fill("room42/ enemy7");
  await page.getByLabel("/Room42/Enemy70").click();
  await page.getByLabel("/Room42/Enemy72").click({ modifiers: ["Shift"] });
  await expect(page.locator("#count")).toHaveText("3 of 11 picked");
  await button(page, "Add to new group").click();
  await expect.poll(() => received.profile?.match(/Room42/g)?.length).toBe(3);

  const card = page.locator("#targets .card").first();
  await enterText(card.getByLabel("Called"), "/Room4?/*");
  await expect(card).toContainText("Scales 990");
  await expect(page.locator("#targets .card").last()).toContainText("Matches nothing");
  await enterText(card.getByLabel("Property"), "JUMP");
  await expect(card).toContainText("make it a var");
});

test("a calibration runs, warns of a generous curve, and can replace it", async ({
  page,
  lagfair,
}) => {
  writeFileSync(lagfair.path("p.toml"), PROFILE);
  const { url } = await lagfair.serve("edit p.toml --link-port 0");
  await page.goto(url);
  await page.getByLabel("Game to calibrate").selectOption("rhythm scaling");
  await button(page, "Calibrate").click();
  await expect(page.getByLabel("Trials played")).toBeVisible();
  await expect(page.locator("#generous")).toContainText("6 at 200 ms", { timeout: 100_000 });
  await button(page, "Use its curves").click();
  await expect(page.locator("#generous")).toBeHidden();
});

test("an edit outlasts a change on disk through undo and redo, and a merge marker is no dead end", async ({
  page,
  lagfair,
}) => {
  await openEditor(page, lagfair);
  const value = page.getByLabel("Point 1 value");
  await enterText(value, "1.75");
  await expect(page.locator("#state")).toHaveText("Not saved");
  writeFileSync(lagfair.path("p.toml"), PROFILE.replace("1.5", "1.25"));
  await expect(page.getByText("Another program has changed")).toBeVisible();
  await page.keyboard.press("Control+z");
  await expect(value).toHaveValue("1.5");
  await expect(page.locator("#state")).toHaveText("Not saved");
  await button(page, "Show that version").click();
  await expect(value).toHaveValue("1.25");
  await page.keyboard.press("Control+z");
  await expect(value).toHaveValue("1.75");

  const theirs = `<<<<<<< HEAD\n${PROFILE}`;
  writeFileSync(lagfair.path("p.toml"), theirs);
  await button(page, "Save mine over it").click();
  await expect(page.locator("#state")).toHaveText("Saved");
  expect(readFileSync(lagfair.path("p.toml.1.bak"), "utf8")).toBe(theirs);
  expect(readFileSync(lagfair.path("p.toml"), "utf8")).toContain("1.75");
  rmSync(lagfair.path("p.toml"));
  await expect(page.locator("#state")).toHaveText("Not saved");
});

test("what is typed reaches the file as meant, or is refused in plain sight", async ({
  page,
  lagfair,
}) => {
  await page.setViewportSize({ width: 600, height: 500 });
  await openEditor(page, lagfair);
  const value = page.getByLabel("Point 1 value");
  await value.selectText();
  await value.pressSequentially("1,25");
  await value.press("Enter");
  await expect(page.locator("#state")).toHaveText("Not saved");
  await expect(value).toHaveValue("1.25");

  await startTyping(value, "-3");
  await page.keyboard.press("Control+s");
  await expect(page.getByText("Not saved, because a value was refused")).toBeInViewport();
  expect(readFileSync(lagfair.path("p.toml"), "utf8")).toBe(PROFILE);

  const mode = page.getByLabel("Mode");
  await mode.focus();
  await mode.selectOption("offset");
  await expect(value).toHaveValue("0.25");
  await page.keyboard.press("Control+z");
  await expect(mode).toHaveValue("factor");
  await expect(value).toHaveValue("1.25");

  await page
    .getByRole("button", { name: /^Remove.*point/i })
    .first()
    .dblclick({ delay: 100 });
  await expect(value).toHaveValue("6");
  await page.keyboard.press("Control+z");
  await expect(value).toHaveValue("1.25");
});
