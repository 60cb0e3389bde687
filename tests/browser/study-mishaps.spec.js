// What participants and experimenters do by accident.

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { freePort, test } from "./lagfair.js";
import { reload, visit } from "./navigation.js";
import { agree, dismiss, phase, readRounds, shortStudy, start } from "./participant.js";

const QUESTIONS = `demographics = [
  { name = "skill", text = "Skill", kind = "likert", scale = [0, 10], ends = ["a complete beginner", "a professional"] },
  { name = "mood", text = "Mood", kind = "slider", optional = true },
  { name = "pace", text = "Pace", kind = "slider" },
  { name = "action", text = "Anything else?", kind = "text" },
]`;

/** Serves a short study. Returns the participants' `url`, and the experimenter's as `live`. */
async function serve(lagfair, lines, port) {
  writeFileSync(lagfair.path("study.toml"), shortStudy(lines));
  const { url, nextUrl, child } = await lagfair.serve("study run", port);
  return { url, live: await nextUrl(), child };
}

/** Exports the results, and returns the rows of the table with this name. */
async function exported(lagfair, name) {
  expect(await once(lagfair.start("study export"), "exit")).toEqual([0, null]);
  return readRounds(lagfair.path(`export/${name}.csv`));
}

/** Sends a page's form twice at once, as a double click can. */
const sendTwice = (page) =>
  page.evaluate(() => {
    const body = new URLSearchParams(new FormData(document.querySelector("form")));
    const send = () =>
      fetch(location.href, { method: "POST", body, credentials: "omit" }).then(
        ({ status }) => status,
      );
    return Promise.all([send(), send()]);
  });

test("pressing Begin or Erase again makes nobody new, and leaves nobody behind", async ({
  page,
  lagfair,
}) => {
  const { url } = await serve(lagfair, QUESTIONS);
  await page.goto(url);
  await page.getByLabel("I have read this").check();
  expect(await sendTwice(page)).toEqual([200, 200]);
  await page.getByRole("button", { name: "Begin" }).click();
  await page.getByLabel("Anything else?").fill("private");
  const ownUrl = page.url();
  await agree(page, url);
  await expect(page).toHaveURL(ownUrl);
  expect(await exported(lagfair, "participants")).toHaveLength(1);
  expect(readFileSync(lagfair.path("study.db"), "latin1")).not.toContain(ownUrl.split("/").at(-1));

  await visit(page, url);
  await page.getByLabel("I am someone else").check();
  await page.getByLabel("I have read this").check();
  await page.getByRole("button", { name: "Begin" }).click();
  await expect(page.getByLabel("Anything else?")).toHaveValue("");
  await visit(page, `${ownUrl}/withdraw`);
  expect(await sendTwice(page)).toEqual([200, 200]);
  await page.getByRole("button", { name: "Erase my data" }).click();
  await expect(page.getByText("has been erased")).toBeVisible();
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  expect(await exported(lagfair, "participants")).toHaveLength(1);
});

test("answers outlast a pause, a reload and a dead server, and fit a phone", async ({
  page,
  lagfair,
}) => {
  const port = await freePort();
  const { url, child } = await serve(lagfair, QUESTIONS, port);
  await page.setViewportSize({ width: 320, height: 640 });
  await agree(page, url);
  await page.getByLabel("10", { exact: true }).check();
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Mood")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await page.getByLabel("Anything else?").fill("fine");
  expect(await page.locator("main").evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(
    0,
  );
  await page.screenshot({ path: lagfair.path("phone.png") });

  await page.getByRole("link", { name: "Pause" }).click();
  await page.getByRole("link", { name: "Resume" }).click();
  await expect(page.getByLabel("Anything else?")).toHaveValue("fine");
  await reload(page);
  await expect(page.getByLabel("10", { exact: true })).toBeChecked();
  child.kill("SIGKILL");
  await once(child, "exit");
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByText("not saved yet")).toBeVisible();
  await lagfair.serve("study run", port);
  await phase(page, "ready");
  expect(await exported(lagfair, "participants")).toMatchObject([
    { skill: "10", mood: "", pace: "3.1", action: "fine" },
  ]);
});

test("an answer that is given before the page's script has loaded is kept", async ({
  page,
  lagfair,
}) => {
  const { url } = await serve(lagfair, QUESTIONS);
  await agree(page, url);
  await expect(page.getByText("Skill")).toBeVisible();

  let releaseScript;
  const released = new Promise((resolve) => (releaseScript = resolve));
  await page.route("**/answers.js", async (route) => {
    await released;
    await route.continue();
  });
  await page.reload({ waitUntil: "commit" });
  const answer = page.getByLabel("10", { exact: true });
  await answer.check();
  releaseScript();
  await page.waitForLoadState();
  expect(await answer.isChecked()).toBe(true);
});

test("a click beside the game keeps the keys, an offer is stored as shown, and a second tab moves on", async ({
  page,
  context,
  lagfair,
}) => {
  const offer = `every_round.offer = [{ name = "sensitivity", text = "Mouse", min = 0.25, max = 4, default = 1 }]`;
  const { url, live } = await serve(
    lagfair,
    `${offer}\nquestion = [{ name = "fine", text = "Fine?", kind = "yes-no" }]`,
  );
  await agree(page, url);
  await phase(page, "ready");
  const second = await context.newPage();
  await second.goto(page.url());
  await phase(second, "ready");

  await page.bringToFront();
  await page.getByText("You are").click();
  await start(page);
  await phase(page, "over");
  await expect(second.getByText("Fine?")).toBeVisible();
  await dismiss(page, "About that round");
  expect(await exported(lagfair, "rounds")).toMatchObject([{ sensitivity: "1", attempts: "1" }]);
  await visit(second, live);
  await expect(second.getByRole("row").last()).toContainText("1 of 1answering questions");
});

test("the experimenter's page stays where it is, takes someone back, and says when the server has gone", async ({
  page,
  request,
  lagfair,
}) => {
  const { url, live, child } = await serve(lagfair, "");
  const join = (count) =>
    Promise.all(
      Array.from({ length: count }, () =>
        request.post(url, { form: { agree: "on", someone_else: "on" } }),
      ),
    );
  await join(40);
  await page.goto(live);
  await page.getByRole("link", { name: "Exclude" }).first().click();
  await page.getByRole("button", { name: "Exclude" }).click();
  await expect(page.getByRole("heading")).toHaveText("39 of 16 participants");
  await page.screenshot({ path: lagfair.path("live.png") });
  await page.getByRole("button", { name: "Take back" }).click();
  await expect(page.getByRole("heading")).toHaveText("40 of 16 participants");

  const scrolled = () => page.locator("main").evaluate((main) => main.scrollTop);
  await page.locator("main").evaluate((main) => main.scrollTo(0, 300));
  await join(1);
  await expect(page.getByRole("heading")).toHaveText("41 of 16 participants");
  expect(await scrolled()).toBe(300);

  const spareLink = await page
    .getByRole("row")
    .last()
    .getByRole("link")
    .first()
    .evaluate((link) => link.href);
  expect((await request.get(spareLink)).status()).toBe(200);
  expect((await request.get(`${spareLink}0`)).status()).toBe(404);
  child.kill();
  await expect(page.getByRole("alert")).toContainText("out of date");
});
