import { execSync } from "node:child_process";

/** @param {string} names Programs, of which the first that is installed is used. */
const find = (names) => execSync(`which ${names} | head -1`, { encoding: "utf8" }).trim();

const BROWSERS = {
  chromium: () => ({
    launchOptions: { executablePath: process.env.CHROMIUM ?? find("chromium"), args: ["--disable-gpu", "--disable-quic"] },
  }),
  // This channel drives an ordinary Firefox through WebDriver BiDi, rather than Playwright's own build.
  // From 1.65 on, Playwright sends a command that Firefox ESR lacks, so package.json holds it at 1.64.
  firefox: () => ({
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: process.env.FIREFOX ?? find("firefox firefox-esr") },
  }),
};

export default {
  testDir: "tests/browser",
  workers: 1,
  // The games run in real time, so a machine that stalls for a second can end a round early. A test
  // that passes only on its second try is listed as flaky, and one that fails twice fails the run.
  retries: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { viewport: { width: 1366, height: 680 }, ...BROWSERS[process.env.TEST_BROWSER ?? "chromium"]() },
};
