// Commands that run for a long time must end cleanly at Ctrl-C.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { COMMAND, freePort, inShell, RUNNER, test } from "./lagfair.js";

/** Presses Ctrl-C, and returns the exit code with all that was printed afterwards. */
async function interrupt(child, press = () => child.kill("SIGINT")) {
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  child.stderr.on("data", (text) => (printed += text));
  press();
  const [code] = await once(child, "close");
  return { code, printed };
}

/** Starts a long calibration, and returns a function that interrupts it. */
function calibrate(lagfair, folder) {
  const game = `${inShell(COMMAND)} respond flappy`;
  if (!RUNNER) {
    const child = lagfair.start([
      "calibrate",
      "--out",
      folder,
      "--exec",
      game,
      "--budget",
      "100000",
    ]);
    return () => interrupt(child);
  }
  // Wine's own process sometimes ends with 0 although the Windows program's exit code is not 0.
  // A batch file sees the code that a Windows user would.
  const line = `${inShell(COMMAND)} calibrate --out ${folder} --exec "${game.replaceAll('"', '\\"')}" --budget 100000`;
  writeFileSync(lagfair.path("calibrate.bat"), `@${line}\r\n@echo exit code %errorlevel%\r\n`);
  const shell = lagfair.start("/C calibrate.bat", "cmd");
  return async () => {
    const { printed } = await interrupt(shell, () =>
      execFileSync("pkill", ["-INT", "-f", `calibrate --out ${folder} `]),
    );
    return { code: Number(printed.match(/exit code (\d+)/)?.[1]), printed };
  };
}

test("Ctrl-C keeps a calibration's finished trials", { tag: "@windows" }, async ({ lagfair }) => {
  const name = `calibration-${process.pid}`;
  const pressCtrlC = calibrate(lagfair, name);
  const folder = lagfair.path(name);
  const hasTrials = (file) => statSync(join(folder, file)).size > 10_000;
  await expect.poll(() => existsSync(folder) && readdirSync(folder).some(hasTrials)).toBe(true);
  const { code, printed } = await pressCtrlC();
  expect(printed).toContain("finished trials");
  expect(code).toBe(130);
});

test("Ctrl-C ends impair with its report", { tag: "@windows" }, async ({ lagfair }) => {
  const child = lagfair.start(
    `impair --udp --listen ${await freePort()} --to ${await freePort()} --delay 40`,
  );
  await Promise.any([once(child.stdout, "data"), once(child.stderr, "data")]);
  const { code, printed } = await interrupt(child);
  expect(printed).toMatch(/packets/i);
  expect(code).toBe(0);
});
