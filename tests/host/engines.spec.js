// A study whose rounds are played in real Godot and Bevy games.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { test } from "../browser/lagfair.js";
import { agree, readRounds } from "../browser/participant.js";

const { DEMO, GODOT, BEVY_TARGET_DIR, CARGO_TARGET_DIR } = process.env;
const bevyTargetDir = BEVY_TARGET_DIR ?? CARGO_TARGET_DIR ?? `${process.cwd()}/engines/target`;

/** Plays a local round and a helped one, and returns their rows of the export. */
async function takePart(page, lagfair, command, scales) {
  const levels = `[{ name = "local" }, { name = "helped", latency_ms = 100, scales = { ${scales} } }]`;
  const study = [
    "version = 1",
    'title = "t"',
    'consent = "c"',
    `command = '${command}'`,
    'order = "latin-square"',
    "tolerance_ms = 50",
    `factor = [{ name = "kind", levels = ${levels} }]`,
  ];
  writeFileSync(lagfair.path("study.toml"), study.join("\n"));
  const server = await lagfair.serve("study run");
  await agree(page, server.url);
  for (const round of [1, 2]) {
    await expect(page.getByText(`Round ${round} of 2`, { exact: true })).toBeVisible();
    await page.getByRole("button", { name: "Start the round" }).click();
  }
  await expect(page.getByRole("heading", { name: "Thank you" })).toBeVisible();
  expect(await once(lagfair.start("study export"), "exit")).toEqual([0, null]);
  const rounds = readRounds(lagfair.path("export/rounds.csv"));
  expect(rounds.map((round) => [round.kind, round.missed_latency])).toEqual([["local", "0"], ["helped", "0"]]);
  expect(Number(rounds[1].achieved_ms)).toBeGreaterThan(80);
  return rounds;
}

test("a study is played in Godot", async ({ page, lagfair }) => {
  // This copy of the demo's level has shorter rounds, and must not share the level's UID.
  const scene = readFileSync(`${DEMO}/main.tscn`, "utf8").replace("time_limit = 15.0", "time_limit = 2.0");
  writeFileSync(`${DEMO}/short.tscn`, scene.replace(/ uid="[^"]*"/, ""));
  const command = `"${GODOT}" --headless --max-fps 60 --path "${DEMO}" short.tscn`;
  const rounds = await takePart(page, lagfair, command, "hurdle = 0.5");
  expect(rounds.map((round) => round.scale_hurdle)).toEqual(["1", "0.5"]);
});

test("a study is played in Bevy", async ({ page, lagfair }) => {
  const rounds = await takePart(page, lagfair, `"${bevyTargetDir}/debug/examples/headless"`, "reach = 3");
  expect(rounds.map((round) => round.score)).toEqual(["10", "30"]);
});
