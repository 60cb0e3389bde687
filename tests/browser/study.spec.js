// A participant's main paths through a study.

import { once } from "node:events";
import { writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { freePort, test } from "./lagfair.js";
import { reload, visit } from "./navigation.js";
import { agree, dismiss, phase, readRounds } from "./participant.js";

const STUDY = `
version = 1
title = "Quick <aim>"
game = "aim"
consent = "We record your play."
order = "latin-square"
tolerance_ms = 1000
every_round.settings = { round_s = 2 }
practice.offer = [{ name = "sensitivity", text = "Sensitivity", min = 0.5, max = 3, default = 1 }]
factor = [{ name = "lag", levels = [{ name = "prompt" }, { name = "sluggish", latency_ms = 80, notice = "Do your best." }] }]
demographics = [
  { name = "hand", text = "Which hand?", kind = "single", choices = ["left", "right"] },
  { name = "plays", text = "What do you play?", kind = "multiple", choices = ["shooters", "puzzles"] },
]
question = [
  { name = "fine", text = "Was it fine?", kind = "yes-no" },
  { name = "fun", text = "Was it fun?", kind = "likert", ends = ["dull", "great"] },
  { name = "effort", text = "How hard did you try?", kind = "slider", ends = ["not at all", "my utmost"] },
  { name = "comments", text = "Anything else?", kind = "text", after = "study" },
]`;

/** Agrees to take part, and answers the first questions. */
async function join(page, url) {
  await agree(page, url);
  await page.getByLabel("right").check();
  await page.getByLabel("puzzles").check();
  await page.getByRole("button", { name: "Continue" }).click();
}

/** Checks that the page gives no condition away, and starts its round. */
async function startRound(page, heading) {
  await expect(page.getByText(heading, { exact: true })).toBeVisible();
  await phase(page, "ready");
  expect(await page.content()).not.toMatch(/sluggish|prompt|latency/);
  await page.locator("#game").press("Space");
  await phase(page, "playing");
}

/** Fires one shot, and waits for the round to end. */
async function finishRound(page) {
  await page.keyboard.press("Space");
  await phase(page, "over");
}

/** Answers the questions after a round. The first try leaves out the slider, and must be refused. */
async function rateRound(page, fun) {
  await page.getByLabel("Yes").check();
  await page.getByLabel(fun, { exact: true }).check();
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.locator("input:invalid")).toHaveAttribute("type", "range");
  await page.getByLabel("How hard did you try?").fill("4.5");
  await page.getByRole("button", { name: "Continue" }).click();
}

test(
  "a participant goes from consent to the report, through a reload and a killed server",
  { tag: "@windows" },
  async ({ page, lagfair }) => {
    test.slow();
    writeFileSync(lagfair.path("study.toml"), STUDY);
    const port = await freePort();
    const first = await lagfair.serve("study run", port);
    await join(page, first.url);

    await page.getByLabel("Sensitivity").fill("2");
    await startRound(page, "Round 1 of 3: practice");
    await finishRound(page);
    await dismiss(page, "Round 2 of 3");

    await startRound(page, "Round 2 of 3");
    await reload(page);
    await startRound(page, "Round 2 of 3");
    await finishRound(page);
    first.child.kill("SIGKILL");
    await once(first.child, "exit");
    const second = await lagfair.serve("study run", port);
    await rateRound(page, "5");

    await expect(page.getByText("Do your best.")).toBeVisible();
    await page.getByRole("link", { name: "Pause" }).click();
    await page.getByRole("link", { name: "Resume" }).click();
    await startRound(page, "Round 3 of 3");
    await finishRound(page);
    await dismiss(page, "About that round");
    await rateRound(page, "2");
    await page.getByLabel("Anything else?").fill("=<b>slow</b>");
    await page.getByRole("button", { name: "Continue" }).click();
    await expect(page.getByRole("heading", { name: "Thank you" })).toBeVisible();

    await visit(page, await second.nextUrl());
    await expect(page.getByRole("row").last()).toContainText("3 of 3finished");
    for (const line of ["study export", "report study.db"]) {
      expect(await once(lagfair.start(line), "exit")).toEqual([0, null]);
    }
    const rounds = readRounds(lagfair.path("export/rounds.csv"));
    const column = (name) => rounds.map((round) => round[name]);
    expect(column("attempts")).toEqual(["1", "2", "1"]);
    expect(column("sensitivity")).toEqual(["2", "2", "2"]);
    expect(column("fun")).toEqual(["", "5", "2"]);
    expect(column("effort")).toEqual(["", "4.5", "4.5"]);
    expect(Number(column("achieved_ms")[2])).toBeGreaterThan(75);

    await page.goto(`file://${lagfair.path("report/report.html")}`);
    await expect(page.getByRole("heading", { name: "Quick <aim>" })).toBeVisible();
    await expect(page.getByRole("img", { name: "1 shots: lag sluggish" })).toBeVisible();
    await page.getByText("Anything else?").click();
    await expect(page.getByText("=<b>slow</b>")).toBeVisible();
  },
);

test("withdrawing erases a participant", async ({ page, lagfair }) => {
  writeFileSync(lagfair.path("study.toml"), STUDY);
  const { url, nextUrl } = await lagfair.serve("study run");
  await join(page, url);
  await phase(page, "ready");
  const own = page.url();
  await page.getByRole("link", { name: "Withdraw" }).click();
  await page.getByRole("button", { name: "Erase my data" }).click();
  await expect(page.getByText("has been erased")).toBeVisible();
  expect((await visit(page, own)).status()).toBe(404);
  await page.goto(await nextUrl());
  await expect(page.getByText("1 withdrew")).toBeVisible();
});
