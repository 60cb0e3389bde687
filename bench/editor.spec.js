// Times the editor's page with a large game connected.
import { expect } from "@playwright/test";

import { freePort, joinAsGame, test } from "../tests/browser/lagfair.js";

/**
 * The milliseconds from setting a property of an element until the tree's rows have been laid out anew.
 * @param {import("@playwright/test").Locator} element
 * @param {string} property
 * @param {string | number} value
 * @returns {Promise<number>}
 */
function untilRedrawn(element, property, value) {
  return element.evaluate(async (target, [name, wanted]) => {
    const rows = () => document.querySelector("#rows").textContent;
    const [before, start] = [rows(), performance.now()];
    target[name] = wanted;
    target.dispatchEvent(new Event("input", { bubbles: true }));
    while (rows() === before) await new Promise((next) => setTimeout(next));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  }, [property, value]);
}

for (const rooms of [100, 1000]) {
  test(`${rooms * 100} objects`, async ({ page, lagfair }) => {
    const port = await freePort();
    await page.goto((await lagfair.serve(`edit p.toml --link-port ${port}`)).url);
    const start = performance.now();
    await joinAsGame(port, rooms);
    await page.waitForFunction(() => document.querySelector(".node"));
    const listed = performance.now() - start;
    const searched = await untilRedrawn(page.getByRole("searchbox"), "value", "enemy4");
    const scrolled = await untilRedrawn(page.locator("#rows"), "scrollTop", 50_000);
    await expect(page.locator(".node").first()).toContainText("Enemy4");
    const [list, search, scroll] = [listed, searched, scrolled].map(Math.round);
    console.log(`${rooms * 100} objects: listed in ${list} ms, searched in ${search}, scrolled in ${scroll}`);
  });
}
