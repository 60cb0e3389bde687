// What a participant does, for the tests of studies.

import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { visit } from "./navigation.js";

/** Waits until the page's round has reached this phase. */
export const phase = (page, name) =>
  expect(page.locator("#game")).toHaveAttribute("data-phase", name, { timeout: 30_000 });

/** Opens the consent form, agrees to it, and begins the study. */
export async function agree(page, url) {
  await visit(page, url);
  await page.getByLabel("I have read this").check();
  await page.getByRole("button", { name: "Begin" }).click();
}

/** Starts the round that the page shows. */
export async function start(page) {
  await phase(page, "ready");
  await page.keyboard.press("Space");
  await phase(page, "playing");
}

/**
 * Dismisses a round's results, and waits for the page that has the text `next`.
 * The results ignore presses for a moment, so this keeps pressing.
 */
export async function dismiss(page, next) {
  await expect(async () => {
    await page.evaluate(pressSpaceOnResults);
    await expect(page.getByText(next, { exact: true })).toBeVisible({ timeout: 700 });
  }).toPass();
}

/**
 * Runs in the page, so that it can look and press in one step. A press from outside could arrive
 * just after the next round's page has, and start that round.
 */
function pressSpaceOnResults() {
  const canvas = document.querySelector("#game[data-phase=over]");
  for (const type of ["keydown", "keyup"]) {
    canvas?.dispatchEvent(new KeyboardEvent(type, { code: "Space", bubbles: true }));
  }
}

/** Reads an exported table that has no quoted cells. */
export function readRounds(path) {
  const [header, ...rows] = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

/** Returns the file of a study with one short round, and with these further lines. */
export const shortStudy = (lines) => `
version = 1
title = "t"
game = "aim"
consent = "c"
tolerance_ms = 1000
every_round.settings = { round_s = 2 }
factor = [{ name = "latency_ms", levels = [20] }]
${lines}`;
