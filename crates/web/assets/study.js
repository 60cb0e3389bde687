// The script of all of a study's pages. Each part starts only if the page has its element.

import { forgetAnswers, keepAnswers } from "./answers.js";
import { byId, updatePage } from "./dom.js";
import { playRound } from "./study-round.js";

const REFRESH_INTERVAL_MS = 1500;
const REFRESH_TIMEOUT_MS = 5000;
const FIRST_SERVER_ERROR_STATUS = 500;

for (const input of document.querySelectorAll("input")) {
  if (input.type === "range") setUpSlider(input);
}
if (document.getElementById("answers")) keepAnswers(byId("answers", HTMLFormElement));
if (document.getElementById("erased")) forgetAnswers();
if (document.getElementById("refreshes")) setTimeout(refresh, REFRESH_INTERVAL_MS);
if (document.getElementById("game")) playRound();

/**
 * Shows a slider's value beside it.
 *
 * A slider looks set before anyone has moved it, but must not pass for an answer until then. So a
 * question's slider starts without a name, which keeps it out of the form's data.
 * @param {HTMLInputElement} slider
 */
function setUpSlider(slider) {
  const output = slider.parentElement?.querySelector("output");
  if (slider.required) slider.setCustomValidity("Please move the slider.");
  slider.addEventListener("input", () => {
    slider.setCustomValidity("");
    slider.name = slider.dataset.name ?? slider.name;
    if (output) output.value = slider.value;
  });
  // A click on the handle chooses the middle, although it moves nothing. A finger that only
  // scrolls past makes no click.
  slider.addEventListener("click", () =>
    slider.dispatchEvent(new Event("input", { bubbles: true })),
  );
}

/** Keeps a page that waits for something up to date, without scrolling it. */
async function refresh() {
  const banner = byId("lost", HTMLElement);
  try {
    const response = await fetch(location.href, {
      signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS),
    });
    // A proxy answers with an error for a server that has gone.
    if (response.status >= FIRST_SERVER_ERROR_STATUS) throw new Error(response.statusText);
    const newPage = new DOMParser().parseFromString(await response.text(), "text/html");
    const newContent = newPage.getElementById("refreshes");
    if (!newContent) {
      // The wait is over, and this address now shows another kind of page.
      location.reload();
      return;
    }
    updatePage(newContent.outerHTML);
    banner.hidden = true;
  } catch {
    banner.textContent = "Not connected, so this page is out of date. Is lagfair still running?";
    banner.hidden = false;
  }
  setTimeout(refresh, REFRESH_INTERVAL_MS);
}
