import tests from "../playwright.config.js";

export default { ...tests, testDir: ".", workers: 1 };
