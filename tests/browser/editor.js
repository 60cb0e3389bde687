// What the editor's tests share.

import { readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { numberIn } from "./lagfair.js";

export const PROFILE = `# Mine.
version = 1

[[group]]
name = "window" # the parry
curve = { points = [[100, 1.5], [200, 6]] }
`;

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Replaces a field's text with real key presses, after which Firefox too reports a change. */
export async function startTyping(field, text) {
  await field.selectText();
  if (text) {
    await field.pressSequentially(text);
  } else {
    await field.press("Delete");
  }
}

/** Replaces a field's text, and confirms it with Enter. */
export async function enterText(field, text) {
  await startTyping(field, text);
  await field.press("Enter");
}

/** Opens the editor on a file with this text. */
export async function openEditor(page, lagfair, text = PROFILE, options = "--link-port 0") {
  writeFileSync(lagfair.path("p.toml"), text);
  const { url } = await lagfair.serve(`edit p.toml ${options}`);
  await page.goto(url);
  await expect(page.locator("#state")).toHaveText("Saved");
}

/** Saves a change, and returns the file's text. */
export async function save(page, lagfair) {
  await expect(page.locator("#state")).toHaveText("Not saved");
  await button(page, "Save").click();
  await expect(page.locator("#state")).toHaveText("Saved");
  return readFileSync(lagfair.path("p.toml"), "utf8");
}

/** Opens a reference game that follows the editor, in a page of its own. */
export async function linkGame(page, name) {
  const game = await page.context().newPage();
  await game.goto(await page.getByRole("link", { name }).evaluate((link) => link.href));
  await page.bringToFront();
  await expect(page.locator("#scene h2")).toHaveText(name);
  return game;
}

/** Returns the factor that the table below the chart shows for this latency. */
export function previewAt(page, latencyMs) {
  const column = [0, 30, 60, 90, 120, 180, 250, 500].indexOf(latencyMs);
  return numberIn(page.locator("#preview td").nth(column));
}
