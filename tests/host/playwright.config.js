import usual from "../../playwright.config.js";

export default {
  ...usual,
  testDir: ".",
  outputDir: "../../test-results/host",
  timeout: 240_000,
  expect: { timeout: 60_000 },
};
