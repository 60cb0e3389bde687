import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect } from "@playwright/test";

const COMMAND = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/lagfair");

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

export const test = base.extend({
  /** Any script error, or breach of the content policy, fails the test. */
  context: async ({ context }, use) => {
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().stack));
    context.on("console", (message) => message.text().includes("Content Security") && errors.push(message.text()));
    await use(context);
    expect(errors).toEqual([]);
  },

  /** Runs the command in the test's own folder, until the test ends. */
  // eslint-disable-next-line no-empty-pattern
  lagfair: async ({}, use, { outputDir }) => {
    mkdirSync(outputDir, { recursive: true });
    const children = [];
    const start = (line) => {
      children.push(spawn(COMMAND, line.split(" "), { cwd: outputDir }));
      return children.at(-1);
    };
    const serve = async (line, port = 0) => {
      const child = start(`${line} --no-open --listen 127.0.0.1:${port}`);
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      const nextUrl = async () => (await lines.next()).value.split(" ").at(-1);
      return { url: await nextUrl(), nextUrl, child };
    };
    await use({ start, serve, path: (name) => resolve(outputDir, name) });
    children.forEach((child) => child.kill());
  },
});

/** Keeps the newest frame that the host has sent to a page. */
export function watchFrames(page) {
  const seen = { frame: { shapes: [] } };
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => Object.assign(seen, JSON.parse(payload))),
  );
  return seen;
}

export const number = async (locator) => Number(await locator.textContent());
