// Tests that need root: with the server on a network of its own, and a study on a disk that is really full.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { createServer } from "node:tls";

import { expect } from "@playwright/test";

import { COMMAND, test } from "../browser/lagfair.js";
import { agree, dismiss, phase, readRounds, shortStudy, start } from "../browser/participant.js";

const STUDY = shortStudy(`question = [{ name = "fine", text = "Fine?", kind = "yes-no" }]`);
const SERVER = "192.0.2.2";

const runShell = (line) => execFileSync("sh", ["-ec", line], { stdio: "pipe" });

/** Connects this network namespace to a server's own, with a pair of virtual Ethernet devices. */
function linkTo({ pid }) {
  runShell(`ip link del here || true
    ip link add here type veth peer name there netns ${pid}; ip address add 192.0.2.1/24 dev here; ip link set here up
    nsenter --net --target ${pid} sh -ec 'ip link set lo up; ip address add ${SERVER}/24 dev there; ip link set there up'`);
}

/** Runs in the page, and resolves to whether a WebSocket to this URL opens. */
function canOpenSocket(url) {
  return new Promise((resolve) => {
    const socket = new WebSocket(url);
    socket.onopen = () => resolve(true);
    socket.onerror = () => resolve(false);
  });
}

async function answer(page) {
  await page.getByLabel("Yes").check();
  await page.getByRole("button", { name: "Continue" }).click();
}

async function expectWholeResult(page, lagfair, results) {
  await expect(page.getByRole("heading", { name: "Thank you" })).toBeVisible();
  expect(await once(lagfair.start(`study export ${results}`), "exit")).toEqual([0, null]);
  expect(readRounds(lagfair.path("export/rounds.csv"))).toMatchObject([{ fine: "1", missed_latency: "0", attempts: "1" }]);
}

test.use({ ignoreHTTPSErrors: true });

test("a participant on another network takes part through a TLS proxy, and only with the token", async ({ page, lagfair }) => {
  writeFileSync(lagfair.path("study.toml"), STUDY);
  const server = spawn("unshare", ["--net", COMMAND, "study", "run", "--no-open", "--listen", "0.0.0.0:8000"], { cwd: lagfair.path(".") });
  const key = lagfair.path("key.pem");
  const cert = lagfair.path("cert.pem");
  runShell(`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=study -keyout '${key}' -out '${cert}'`);
  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (outer) => {
    const inner = connect(8000, SERVER).setNoDelay();
    outer.setNoDelay();
    outer.on("error", () => inner.destroy());
    inner.on("error", () => outer.destroy());
    outer.pipe(inner);
    inner.pipe(outer);
  });
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    linkTo(server);
    await once(proxy.listen(0, "192.0.2.1"), "listening");
    const origin = `https://192.0.2.1:${proxy.address().port}`;

    expect((await page.goto(`${origin}/study`)).status()).toBe(403);
    // The server's first line ends with its address, whose query holds the token.
    const token = new URL(line.split(" ").at(-1)).search;
    await agree(page, `${origin}/study${token}`);
    await start(page);
    await phase(page, "over");
    await dismiss(page, "About that round");
    await answer(page);
    await expectWholeResult(page, lagfair, "study.db");
  } finally {
    server.kill();
    proxy.close();
  }
});

test("the games and the editor let another machine in with the token, and not without it", async ({ page, lagfair }) => {
  const script = 'ip link set lo up && exec "$0" edit --no-open --listen 0.0.0.0:8000';
  const server = spawn("unshare", ["--net", "sh", "-c", script, COMMAND], { cwd: lagfair.path(".") });
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    linkTo(server);
    const token = new URL(line).search;
    const socketOpens = (path) => page.evaluate(canOpenSocket, `ws://${SERVER}:8000${path}`);
    const statusOf = async (path) => {
      const response = await page.goto(`http://${SERVER}:8000${path}`);
      return response.status();
    };

    for (const path of ["/edit", "/play/pong", "/compare/aim"]) {
      for (const wrongToken of ["", "?token=0", token.slice(0, -1)]) {
        expect(await statusOf(`${path}${wrongToken}`)).toBe(403);
      }
      expect(await statusOf(`${path}${token}`)).toBe(200);
      expect(await socketOpens(`${path}/socket`)).toBe(false);
      expect(await socketOpens(`${path}/socket${token}`)).toBe(true);
    }
    // The links between the pages keep the token.
    for (const name of [/Play freely/, "rhythm", /blind test/]) {
      await page.getByRole("link", { name }).last().click();
      await phase(page, "ready");
    }
  } finally {
    server.kill();
  }
});

test("a round and its answers wait for a full disk to be cleared", async ({ page, lagfair }) => {
  writeFileSync(lagfair.path("study.toml"), STUDY);
  const disk = lagfair.path("disk");
  const fillDisk = () => expect(() => writeFileSync(`${disk}/filler`, Buffer.alloc(2 << 20))).toThrow("ENOSPC");
  mkdirSync(disk);
  runShell(`mount -t tmpfs -o size=1m tmpfs '${disk}'`);
  try {
    await agree(page, (await lagfair.serve("study run --results disk/study.db")).url);
    await start(page);
    fillDisk();
    await expect(page.getByText("could not be saved")).toBeVisible();
    rmSync(`${disk}/filler`);
    await phase(page, "over");
    await dismiss(page, "About that round");

    fillDisk();
    await answer(page);
    await expect(page.getByText("not saved yet")).toBeVisible();
    rmSync(`${disk}/filler`);
    await expectWholeResult(page, lagfair, "disk/study.db");
  } finally {
    runShell(`umount --lazy '${disk}'`);
  }
});
