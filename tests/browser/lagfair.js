// The fixtures that all browser tests share. They run the real `lagfair` command.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

import { test as base, expect } from "@playwright/test";

export const COMMAND =
  process.env.LAGFAIR ?? resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/lagfair");
/** A program that starts the command, such as Wine. */
export const RUNNER = process.env.LAGFAIR_RUNNER;

/** Returns the words that start a program of the system under test. */
export const withRunner = (words) => (RUNNER ? [RUNNER, ...words] : words);

/** Quotes a path for the shell of the system under test. Wine shows this machine's files on drive Z. */
export const inShell = (path) => (RUNNER ? `"Z:${path.replaceAll("/", "\\")}"` : `"${path}"`);

/** Returns a loopback port that is free at this moment. */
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
    // Firefox also reports a socket that a reload or a killed server cut off, which no script threw.
    const isSocketNotice = (text) => /connection to (the server at )?wss?:/.test(text);
    context.on("weberror", (webError) => {
      const { stack } = webError.error();
      if (!isSocketNotice(stack)) errors.push(stack);
    });
    context.on("console", (message) => {
      if (message.text().includes("Content Security")) errors.push(message.text());
    });
    await use(context);
    expect(errors).toEqual([]);
  },

  /**
   * Runs the command in the test's own folder, until the test ends.
   *
   * - `start(line)` starts it with these arguments, and returns the process.
   * - `serve(line, port)` starts a server, and returns `url`, the first address that it prints.
   *   `nextUrl()` reads the next address, and `child` is the process.
   * - `path(name)` returns the path of a file in the folder.
   */
  // eslint-disable-next-line no-empty-pattern
  lagfair: async ({}, use, { outputDir }) => {
    mkdirSync(outputDir, { recursive: true });
    const children = [];
    const start = (line, command = COMMAND) => {
      const words = Array.isArray(line) ? line : line.split(" ");
      const [program, ...rest] = withRunner([command, ...words]);
      const child = spawn(program, rest, { cwd: outputDir });
      children.push(child);
      return child;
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

/**
 * Connects to the editor as a game that has this many rooms, each of which is 100 objects.
 * Its default name has markup in it, which the page must show as text.
 *
 * Returns an object that holds the newest of each kind of message from the editor, such as
 * `profile`. Its `leave()` disconnects.
 */
export async function joinAsGame(port, rooms = 100, game = "<img src=x>") {
  const objects = roomsOfEnemies(rooms);
  // The editor is killed at the end of a test, which resets the connection.
  const ignore = () => {};
  const socket = connect(port, "127.0.0.1").on("error", ignore);
  const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
  send({ hello: { game, version: 1 } });

  const received = { leave: () => socket.destroy() };
  const lines = createInterface(socket).on("error", ignore);
  lines.on("line", (line) => {
    const message = JSON.parse(line);
    if (message === "list") {
      send({ catalogue: { objects } });
    } else {
      Object.assign(received, message);
    }
  });
  return received;
}

function roomsOfEnemies(rooms) {
  const properties = [
    { name: "speed", value: [4] },
    { name: "JUMP", value: [9], fix: "make it a var" },
  ];
  const components = [{ name: "Hurtbox", properties: [{ name: "radius", value: [0.5] }] }];
  const objects = [];
  for (let room = 0; room < rooms; room++) {
    const parent = objects.length;
    objects.push({ path: `/Room${room}`, classes: ["Room"] });
    for (let enemy = 0; enemy < 99; enemy++) {
      const path = `/Room${room}/Enemy${enemy}`;
      objects.push({ path, parent, classes: ["Enemy"], properties, components });
    }
  }
  return objects;
}

/** Returns the number that an element's text starts with. */
export async function numberIn(locator) {
  return parseFloat(await locator.textContent());
}
