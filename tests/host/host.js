// A real Selkies host. `tests/host/run` starts this in its own network namespace, so the ports are free.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { expect, test as base } from "@playwright/test";

const HOST_PORT = 8080;
const PROXY_PORT = 8081;
export const STREAM = `http://127.0.0.1:${PROXY_PORT}`;
const METRICS = `http://127.0.0.1:${HOST_PORT}/api/metrics`;
const SELKIES_OPTIONS = `--addr 127.0.0.1 --port ${HOST_PORT} --enable-basic-auth=false --enable-metrics-http=true
  --audio-enabled=false --gamepad-enabled=false --printing-enabled=false --enable-dual-mode=false --enable-resize=false
  --stun-host 127.0.0.1 --turn-host 127.0.0.1 --encoder jpeg --framerate 30`;
const GODOT_OPTIONS = "--audio-driver Dummy --position 0,0 --resolution 1024x512 --max-fps 30";
/** The base width of a hurdle's hitbox in the demo. */
export const FULL_WIDTH = 70;

export const test = base.extend({
  /** Starts the game, the host, the proxy and the probe, and stops them after the test. */
  // eslint-disable-next-line no-empty-pattern
  host: async ({}, use) => {
    const children = [];
    const start = (program, argumentText) => {
      const child = spawn(program, argumentText.split(/\s+/), { stdio: ["pipe", "pipe", "ignore"] });
      children.push(child);
      return child;
    };

    // Xvfb picks a free display, and prints its number.
    const screen = start("Xvfb", "-displayfd 1 -screen 0 1024x512x24 -nolisten tcp");
    const [displayNumber] = await once(screen.stdout, "data");
    process.env.DISPLAY = `:${String(displayNumber).trim()}`;

    // This holds the latest report that witness.gd has printed.
    const game = { latency_ms: -1, width: 0 };
    const godot = start(process.env.GODOT, `--path ${process.env.DEMO} ${GODOT_OPTIONS}`);
    createInterface(godot.stdout).on("line", (line) => {
      if (line.startsWith("{")) {
        Object.assign(game, JSON.parse(line));
      }
    });

    // Output that nobody reads is discarded, so that a full pipe cannot block its program.
    start(process.env.SELKIES, SELKIES_OPTIONS).stdout.resume();
    const impair = start(process.env.LAGFAIR, `impair --tcp --listen ${PROXY_PORT} --to ${HOST_PORT} --delay 0`);
    start(process.env.LAGFAIR, `probe --prometheus ${METRICS}`).stdout.resume();

    const isHostReady = () => fetch(METRICS).then((reply) => reply.ok, () => false);
    await expect.poll(isHostReady).toBe(true);
    await expect.poll(() => game.width).toBe(FULL_WIDTH);
    await use({ game, setDelay: (ms) => impair.stdin.write(`delay ${ms}\n`) });
    children.forEach((child) => child.kill("SIGKILL"));
  },
});
