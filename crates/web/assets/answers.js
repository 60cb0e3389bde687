// Keeps a participant's answers until the server has stored them, so that they outlast a pause,
// a reload, a full disk or a restart.

import { byId } from "./dom.js";

const DRAFT_PREFIX = "lagfair answers ";
const RETRY_MS = 2000;
const SEND_TIMEOUT_MS = 15_000;
/** The server's status for an answer that is missing or impossible. */
const REFUSED_STATUS = 422;
const FIRST_SERVER_ERROR_STATUS = 500;

/** @typedef {[name: string, value: string][]} Entries */

/**
 * Keeps a draft of the form in the browser's storage, and submits it until the server answers.
 * @param {HTMLFormElement} form
 */
export function keepAnswers(form) {
  const key = `${DRAFT_PREFIX}${form.dataset.draft}`;
  const draft = withStorage((storage) => storage.getItem(key));
  fillIn(form, JSON.parse(draft ?? "[]"));
  form.addEventListener("input", () => {
    withStorage((storage) => storage.setItem(key, JSON.stringify(entriesOf(form))));
  });

  let isSending = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    if (await sendUntilAnswered(form)) {
      withStorage((storage) => storage.removeItem(key));
      location.reload();
    }
    isSending = false;
  });
}

/** Removes the answers in progress of someone who has withdrawn. */
export function forgetAnswers() {
  const { participant } = byId("erased", HTMLElement).dataset;
  const ownPrefix = `${DRAFT_PREFIX}${participant} `;
  withStorage((storage) => {
    for (const key of Object.keys(storage)) {
      if (key.startsWith(ownPrefix)) storage.removeItem(key);
    }
  });
}

/**
 * Returns what `use` returns, or null if the browser is set to refuse storage.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {Entries}
 */
function entriesOf(form) {
  return [...new FormData(form)].map(([name, value]) => [name, String(value)]);
}

/**
 * Puts a draft's answers into the form.
 *
 * On a slow connection, the participant may have begun before this script has loaded. What they
 * have entered by then is newer than the draft, so it stays.
 * @param {HTMLFormElement} form
 * @param {Entries} entries
 */
function fillIn(form, entries) {
  const answered = entriesOf(form).filter(([, value]) => value !== "");
  const answeredNames = new Set(answered.map(([name]) => name));
  for (const field of [...form.querySelectorAll("input"), ...form.querySelectorAll("textarea")]) {
    const fieldName = field.dataset.name ?? field.name;
    if (answeredNames.has(fieldName)) continue;
    const values = entries.filter(([name]) => name === fieldName).map(([, value]) => value);
    if (field instanceof HTMLInputElement && field.type !== "range") {
      field.checked = values.includes(field.value);
    } else if (values.length > 0) {
      field.value = values[0];
      field.dispatchEvent(new Event("input"));
    }
  }
}

/**
 * Sends the form until the server answers. Resolves to false if it refuses one of the answers.
 * @param {HTMLFormElement} form
 */
async function sendUntilAnswered(form) {
  const problem = byId("problem", HTMLElement);
  // A question called "action" would hide the form's own property.
  const address = form.getAttribute("action") ?? "";
  for (;;) {
    const body = new URLSearchParams(entriesOf(form));
    const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
    const response = await fetch(address, { method: "POST", body, signal }).catch(() => null);
    if (response?.status === REFUSED_STATUS) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      problem.textContent = page.querySelector("main p")?.textContent ?? "";
      return false;
    }
    if (response && response.status < FIRST_SERVER_ERROR_STATUS) return true;
    problem.textContent =
      "Your answers are not saved yet. Keep this page open while it tries again, and tell the experimenter.";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
