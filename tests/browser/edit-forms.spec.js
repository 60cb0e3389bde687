// Every part of a profile can be edited, and each edit lands where it was meant to.

import { expect } from "@playwright/test";

import { button, openEditor, previewAt, PROFILE, save, startTyping, enterText } from "./editor.js";
import { test } from "./lagfair.js";

const group = (name, more = "") =>
  `\n[[group]]\nname = "${name}"\ncurve = { points = [[100, 2], [200, 3]] }\n${more}`;

test("an edit stays with its own group and point while another tab moves things", async ({
  page,
  context,
  lagfair,
}) => {
  await openEditor(page, lagfair, `version = 1\n${group("a")}${group("b")}${group("c")}`);
  const other = await context.newPage();
  await other.goto(page.url());
  await page.bringToFront();
  await button(page, "b").click();
  await expect(page.getByLabel("Name")).toHaveValue("b");

  await startTyping(page.getByLabel("Point 1 value"), "2.5");
  await button(other, "Remove this group").dispatchEvent("click");
  await expect(button(page, "a")).toBeHidden();
  await page.keyboard.press("Enter");
  expect(await save(page, lagfair)).toBe(
    `version = 1\n${group("b").replace("2]", "2.5]")}${group("c")}`,
  );

  await startTyping(page.getByLabel("Point 1 value"), "1.1");
  await button(other, "Remove point 1").dispatchEvent("click");
  await expect(page.getByLabel("Point 2 value")).toBeHidden();
  await page.keyboard.press("Enter");
  await expect(page.locator("#message")).toContainText("changed elsewhere");
  await expect(page.getByLabel("Point 1 value")).toHaveValue("3");
});

test("a curve whose help starts late keeps it through every kind", async ({ page, lagfair }) => {
  await openEditor(
    page,
    lagfair,
    PROFILE.replace("[[100, 1.5], [200, 6]]", "[[150, 1], [250, 3]]"),
  );
  for (const kind of ["linear", "steps", "exponential", "bezier", "power"]) {
    await page.locator("#group").getByLabel("Kind").selectOption(kind);
    await expect(page.locator("#text")).toContainText(kind);
    expect(await previewAt(page, 250)).toBeCloseTo(3, 1);
  }
});

test("manual levels and a blend inside a blend are edited in the page", async ({
  page,
  lagfair,
}) => {
  await openEditor(page, lagfair);
  await button(page, "Add a level").click();
  await enterText(page.locator("#levels").getByLabel("Level", { exact: true }), "easy");
  await enterText(page.locator("#levels").getByLabel("window"), "2.5");

  await page.locator("#group").getByLabel("Kind").selectOption("blend");
  await page.locator(".stop").last().getByLabel("Kind").selectOption("blend");
  await enterText(page.locator(".stop").getByLabel("Variable"), "size");
  await enterText(page.locator(".stop .stop").last().getByLabel("Point 2 value"), "8");
  await expect(page.locator("#preview tr").last()).toContainText("target_speed = 1, size = 1");
  await expect(page.locator("#preview td").last()).toHaveText("8.00");
  await expect(page.locator("#chart circle")).toHaveCount(6);
  expect(await save(page, lagfair)).toMatch(
    /variable = "size"[^]*8\.0[^]*name = "easy"[^]*window = 2\.5/,
  );

  await button(page, "Remove level 1").click();
  expect(await save(page, lagfair)).not.toContain("easy");
});

test("clearing a limit keeps the comment above it, and the byte-order mark", async ({
  page,
  lagfair,
}) => {
  const text = `\ufeff${PROFILE}# Never more than this.\n`;
  await openEditor(page, lagfair, `${text}max = 6\n`);
  await enterText(page.getByLabel("Highest").first(), "");
  expect(await save(page, lagfair)).toBe(text);
});

test("names stay readable in a narrow window", async ({ page, lagfair }) => {
  await openEditor(page, lagfair);
  for (const width of [420, 1024, 1100]) {
    await page.setViewportSize({ width, height: 680 });
    for (const label of ["Name", "Called"]) {
      const box = await page.getByLabel(label).boundingBox();
      expect(box.width).toBeGreaterThan(100);
    }
  }
});
